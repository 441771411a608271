package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.array.table.ArrayFormat;
import dev.isinglass.storage.array.table.DatasetListing;
import dev.isinglass.storage.array.table.DatasetOpener;
import dev.isinglass.storage.arrow.ArrowFormat;
import dev.isinglass.storage.csv.CsvFormat;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.learned.LearnedStore;
import dev.isinglass.storage.learned.LearningFormat;
import dev.isinglass.storage.netcdf.NetCdfFormat;
import dev.isinglass.storage.parquet.ParquetFormat;
import dev.isinglass.storage.zarr.ZarrFormat;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// The formats by name. This is the only list of them, of their extensions and of their functions.
public final class Formats {
  /// For questions about names, which read no file.
  private static final Formats NAMES = new Formats(new LearnedStore(null));

  private final Map<String, StorageFormat> formats = new LinkedHashMap<>();
  private final Map<String, StorageFormat> byDocument = new HashMap<>();
  private final Map<String, StorageFormat> byExtension = new HashMap<>();
  private int longestExtension;

  Formats(LearnedStore store) {
    ArrayFormat netCdf = new NetCdfFormat();
    ArrayFormat zarr = new ZarrFormat();
    DatasetOpener either =
        (file, io) -> (file instanceof ClaimedFolder ? zarr : netCdf).open(file, io);
    register(new LearningFormat(new ParquetFormat(), store));
    register(new CsvFormat(store));
    register(new LearningFormat(new ArrowFormat(), store));
    register(new LearningFormat(netCdf, store));
    register(new LearningFormat(zarr, store));
    register(DatasetListing.ofVariables(either));
    register(DatasetListing.ofAttributes(either));
  }

  private void register(StorageFormat format) {
    formats.put(format.name(), format);
    format.folderDocuments().forEach(document -> byDocument.put(document, format));
    for (String extension : format.extensions()) {
      byExtension.put(extension, format);
      longestExtension = Math.max(longestExtension, extension.length());
    }
  }

  /// The name of the format that each table function reads.
  public static Map<String, String> byFunction() {
    return NAMES.formats.values().stream()
        .collect(Collectors.toUnmodifiableMap(Formats::functionOf, StorageFormat::name));
  }

  public static List<Declaration> functions() {
    return NAMES.formats.values().stream().map(StorageFormat::function).toList();
  }

  static String functionOf(StorageFormat format) {
    return format.function().names().getFirst();
  }

  /// The table function that the extension of a path or glob stands for.
  public static Optional<String> functionFor(String path) {
    return NAMES.byExtension(path).map(Formats::functionOf);
  }

  /// Tells a user why a file was passed over, and how to read it all the same.
  static String notRead(String path) {
    if (path.endsWith("/")) {
      return path + " is a folder beside the files that the glob matches; ** reaches into folders";
    }
    if (NAMES.byExtension(path).filter(StorageFormat::holdsArrays).isPresent()) {
      return path + " lies beside files of rows; give its path to read_netcdf or read_zarr";
    }
    return path
        + " has no known extension; rename it, or give its path to read_parquet, read_csv,"
        + " read_arrow or read_netcdf";
  }

  StorageFormat named(String name) {
    StorageFormat format = formats.get(name);
    if (format == null) {
      throw new IsinglassException(ErrorCode.UNSUPPORTED, "There is no format named " + name);
    }
    return format;
  }

  Optional<StorageFormat> byExtension(String name) {
    return Optional.ofNullable(byExtension.get(extension(name)));
  }

  /// The format of a claimed folder, or of a file whose name has no extension.
  Optional<StorageFormat> byContents(StoredFile file) {
    return file instanceof ClaimedFolder folder
        ? folder.documents().stream()
            .flatMap(path -> byDocument(path.substring(path.lastIndexOf('/') + 1)).stream())
            .findFirst()
        : formats.values().stream().filter(format -> format.recognises(file)).findFirst();
  }

  /// The format that claims a folder with a file of this name in it.
  Optional<StorageFormat> byDocument(String name) {
    return Optional.ofNullable(byDocument.get(name));
  }

  /// Whether a name has the extension of a format that claims folders.
  boolean mayClaim(String name) {
    StorageFormat format = byExtension.get(extension(name));
    return format != null && !format.folderDocuments().isEmpty();
  }

  /// Lists a folder that a format claims.
  StoredFile claim(Folder folder) {
    return ClaimedFolder.of(folder, byDocument.keySet());
  }

  /// The name without the extension of a known format.
  String stem(String name) {
    return name.substring(0, name.length() - extension(name).length());
  }

  /// The longest known one, in lower case; empty if there is none.
  private String extension(String name) {
    int dot = name.indexOf('.', name.length() - longestExtension);
    for (; dot >= 0; dot = name.indexOf('.', dot + 1)) {
      String ending = name.substring(dot).toLowerCase(Locale.ROOT);
      if (byExtension.containsKey(ending)) {
        return ending;
      }
    }
    return "";
  }
}
