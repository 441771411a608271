package org.example.geo;

import dev.isinglass.sdk.SqlType;
import java.util.List;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;
import org.locationtech.jts.io.WKBWriter;
import org.locationtech.jts.io.WKTReader;

/** A geometry is WKT in a VARCHAR, or WKB in a VARBINARY, which is how GeoParquet stores it. */
final class Geometries {
  static final List<SqlType> TYPES = List.of(SqlType.VARCHAR, SqlType.VARBINARY);

  private Geometries() {}

  static Geometry read(Object value) {
    try {
      return value instanceof byte[] wkb
          ? new WKBReader().read(wkb)
          : new WKTReader().read((String) value);
    } catch (ParseException e) {
      String format = value instanceof byte[] ? "WKB" : "WKT";
      throw new IllegalArgumentException("Malformed " + format + ": " + e.getMessage(), e);
    }
  }

  /** The geometry as a value of the type, for a sample. */
  static Object sample(SqlType type, String wkt) {
    return type == SqlType.VARCHAR ? wkt : new WKBWriter().write(read(wkt));
  }
}
