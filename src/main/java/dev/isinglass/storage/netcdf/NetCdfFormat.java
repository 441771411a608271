package dev.isinglass.storage.netcdf;

import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.array.table.ArrayFormat;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.hdf5.Hdf5File;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/// NetCDF files of any version.
public final class NetCdfFormat extends ArrayFormat {
  private static final int CLASSIC = 0x434446;
  private static final int HDF5 = 0x8948_4446;
  private static final int HDF4 = 0x0E03_1301;
  private static final int NASA_CDF = 0xCDF;

  @Override
  public String name() {
    return "netcdf";
  }

  @Override
  public Declaration function() {
    return new Declaration(
        "read_netcdf(paths [, option => value, …])", "The cells of NetCDF files.");
  }

  @Override
  public List<String> extensions() {
    return List.of(".nc", ".nc4", ".cdf");
  }

  @Override
  public boolean recognises(StoredFile file) {
    try (OpenFile open = file.open()) {
      int magic = file.size() < 4 ? 0 : ByteBuffer.wrap(open.read(0, 4)).getInt();
      return isClassic(magic) || magic == HDF5;
    }
  }

  @Override
  public Dataset open(StoredFile file, ArrayIo io) {
    return io.parsing(file.size(), () -> read(file, io));
  }

  private static Dataset read(StoredFile file, ArrayIo io) {
    int magic = file.size() < 4 ? 0 : ByteBuffer.wrap(io.bytes(file, 0, 4)).getInt();
    if (isClassic(magic)) {
      return new ClassicHeader(file, magic & 0xFF, io).read();
    }
    Hdf5File hdf5 =
        Hdf5File.open(file, io).orElseThrow(() -> new MalformedFileException(whatElse(magic)));
    try {
      return new NetCdf4Groups(hdf5, io).read();
    } catch (UnsupportedFeature feature) {
      throw new MalformedFileException("a part of it " + feature.reason(), feature);
    }
  }

  private static String whatElse(int magic) {
    if (magic == HDF4) {
      return "it is HDF4, not NetCDF; h4tonccf converts it";
    }
    return magic >>> 20 == NASA_CDF
        ? "it is in NASA's Common Data Format, not NetCDF"
        : "it is not a NetCDF file";
  }

  private static boolean isClassic(int magic) {
    return magic >>> 8 == CLASSIC && Set.of(1, 2, 5).contains(magic & 0xFF);
  }
}
