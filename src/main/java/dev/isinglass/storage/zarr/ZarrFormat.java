package dev.isinglass.storage.zarr;

import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.table.ArrayFormat;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import java.util.List;
import java.util.Set;

/// Zarr stores: folders with the metadata of a group or an array.
public final class ZarrFormat extends ArrayFormat {
  private static final String EXTENSION = ".zarr";

  @Override
  public String name() {
    return "zarr";
  }

  @Override
  public Declaration function() {
    return new Declaration("read_zarr(paths [, option => value, …])", "The cells of Zarr stores.");
  }

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public Set<String> folderDocuments() {
    return Set.of("zarr.json", ".zarray", ".zattrs", ".zgroup", ".zmetadata");
  }

  @Override
  public Dataset open(StoredFile file, ArrayIo io) {
    if (!(file instanceof ClaimedFolder store)) {
      throw new MalformedFileException(
          "it is not a Zarr store, which is a folder with a zarr.json, .zgroup or .zarray");
    }
    String name = file.name().replaceFirst("(?i)\\.zarr$", "");
    return ZarrMetadata.open(store, name.isEmpty() ? "value" : name, io);
  }
}
