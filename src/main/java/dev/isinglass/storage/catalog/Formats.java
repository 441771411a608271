package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.FileFormat;
import dev.isinglass.storage.array.table.ArrayFormat;
import dev.isinglass.storage.array.table.DatasetListing;
import dev.isinglass.storage.array.table.DatasetOpener;
import dev.isinglass.storage.arrow.ArrowFormat;
import dev.isinglass.storage.csv.CsvFormat;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.learned.LearnedStore;
import dev.isinglass.storage.learned.LearningFormat;
import dev.isinglass.storage.netcdf.NetCdfFormat;
import dev.isinglass.storage.parquet.ParquetFormat;
import dev.isinglass.storage.zarr.ZarrFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// The formats that the catalog reads, and which of them a file is in.
final class Formats {
  private final List<StorageFormat> formats;

  Formats(CatalogSettings settings) {
    LearnedStore store = new LearnedStore(settings.stateFolder());
    ArrayFormat netCdf = new NetCdfFormat();
    ArrayFormat zarr = new ZarrFormat();
    DatasetOpener either =
        (file, io) -> (file instanceof ClaimedFolder ? zarr : netCdf).open(file, io);
    this.formats =
        List.of(
            new LearningFormat(new ParquetFormat(), store),
            new CsvFormat(store),
            new LearningFormat(new ArrowFormat(), store),
            new LearningFormat(netCdf, store),
            new LearningFormat(zarr, store),
            new DatasetListing(FileFormat.NETCDF_VARIABLES, either),
            new DatasetListing(FileFormat.NETCDF_ATTRIBUTES, either));
  }

  StorageFormat of(FileFormat kind) {
    return formats.stream()
        .filter(format -> format.kind() == kind)
        .findFirst()
        .orElseThrow(
            () -> new IsinglassException(ErrorCode.UNSUPPORTED, kind + " files cannot be read"));
  }

  /// By the file's extension or, if it has none, by its first bytes.
  Optional<StorageFormat> of(StoredFile file) {
    String name = file.name();
    if (file instanceof UnreachableFile) {
      return Optional.of(formats.getFirst()); // It may be data, so it must fail, not vanish.
    }
    if (file instanceof ClaimedFolder) {
      return formats.stream().filter(format -> !format.folderDocuments().isEmpty()).findFirst();
    }
    return formats.stream()
        .filter(
            format ->
                name.contains(".") ? extensionLength(format, name) > 0 : format.recognises(file))
        .findFirst();
  }

  /// The names of the files by which a format claims a folder.
  Set<String> folderDocuments() {
    return formats.stream()
        .flatMap(format -> format.folderDocuments().stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  /// Whether a file's name, or a folder's claim, says that it holds arrays.
  boolean holdsArrays(Entry entry) {
    return entry instanceof ClaimedFolder
        || byExtension(entry.name()).filter(FileFormat::holdsArrays).isPresent();
  }

  /// The format that a name's extension stands for.
  Optional<FileFormat> byExtension(String name) {
    return formats.stream()
        .filter(format -> extensionLength(format, name) > 0)
        .map(StorageFormat::kind)
        .findFirst();
  }

  /// Tells a user why a file was passed over, and how to read it all the same.
  static String notRead(String path) {
    if (path.endsWith("/")) {
      return path + " is a folder beside the files that the glob matches; ** reaches into folders";
    }
    if (TableCatalog.formatOf(path).filter(FileFormat::holdsArrays).isPresent()) {
      return path + " lies beside files of rows; give its path to read_netcdf or read_zarr";
    }
    return path
        + " has no known extension; rename it, or give its path to read_parquet, read_csv,"
        + " read_arrow or read_netcdf";
  }

  /// The name without the extension of a known format.
  String stem(String name) {
    int length = 0;
    for (StorageFormat format : formats) {
      length = Math.max(length, extensionLength(format, name));
    }
    return name.substring(0, name.length() - length);
  }

  private static int extensionLength(StorageFormat format, String name) {
    int longest = 0;
    for (String extension : format.extensions()) {
      int length = extension.length();
      if (name.regionMatches(true, name.length() - length, extension, 0, length)) {
        longest = Math.max(longest, length);
      }
    }
    return longest;
  }
}
