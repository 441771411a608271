package dev.isinglass.demo;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.stream.IntStream;

/// Made-up monthly temperatures of the sea's surface, as a classic NetCDF file: `sst(time, lat,
/// lon)` in packed 16-bit integers, on a grid of one degree.
final class SurfaceGrid {
  private static final int MONTHS = 12;
  private static final int ROWS = 180;
  private static final int COLUMNS = 360;
  private static final short FILL = -999;
  private static final float SCALE = 0.01f;

  // The format's numbers for its lists and types.
  private static final int DIMENSIONS = 10;
  private static final int VARIABLES = 11;
  private static final int ATTRIBUTES = 12;
  private static final int TEXT = 2;
  private static final int SHORT = 3;
  private static final int FLOAT = 5;

  /// The header is padded to this length, so that the variables' places are known in advance.
  private static final int HEADER = 1024;

  private final ByteBuffer file =
      ByteBuffer.allocate(HEADER + 4 * (MONTHS + ROWS + COLUMNS) + 2 * MONTHS * ROWS * COLUMNS);
  private int nextValues = HEADER;

  private SurfaceGrid() {}

  static byte[] bytes() {
    SurfaceGrid grid = new SurfaceGrid();
    grid.writeHeader();
    grid.writeValues();
    return grid.file.array();
  }

  private void writeHeader() {
    text("CDF\1").putInt(0).putInt(DIMENSIONS).putInt(3);
    name("time").putInt(MONTHS);
    name("lat").putInt(ROWS);
    name("lon").putInt(COLUMNS);
    file.putInt(ATTRIBUTES).putInt(1);
    attribute("title", "Made-up temperatures for the demo");
    file.putInt(VARIABLES).putInt(4);
    coordinate("time", 0, MONTHS, "days since 2024-01-01");
    coordinate("lat", 1, ROWS, "degrees_north");
    coordinate("lon", 2, COLUMNS, "degrees_east");
    name("sst").putInt(3).putInt(0).putInt(1).putInt(2).putInt(ATTRIBUTES).putInt(4);
    attribute("units", "degree_Celsius");
    attribute("standard_name", "sea_surface_temperature");
    name("scale_factor").putInt(FLOAT).putInt(1).putFloat(SCALE);
    name("_FillValue").putInt(SHORT).putInt(1).putShort(FILL).putShort((short) 0);
    place(SHORT, 2 * MONTHS * ROWS * COLUMNS);
  }

  private void writeValues() {
    file.position(HEADER);
    for (int month = 1; month <= MONTHS; month++) {
      file.putFloat((float) (LocalDate.of(2024, month, 15).getDayOfYear() - 1));
    }
    IntStream.range(0, ROWS).forEach(row -> file.putFloat((float) row - 89.5f));
    IntStream.range(0, COLUMNS).forEach(column -> file.putFloat((float) column - 179.5f));
    for (int cell = 0; cell < MONTHS * ROWS * COLUMNS; cell++) {
      int month = cell / COLUMNS / ROWS;
      double lat = Math.toRadians(cell / COLUMNS % ROWS - 89.5);
      double lon = Math.toRadians(cell % COLUMNS);
      double season = 4 * Math.sin(2 * lat) * Math.sin((month - 4) * Math.PI / 6);
      double degrees = 31 * Math.pow(Math.cos(lat), 2) - 3 + season + Math.sin(3 * lon);
      // Colder water would be ice.
      file.putShort(degrees < -1.8 ? FILL : (short) Math.round(degrees / SCALE));
    }
  }

  private void coordinate(String name, int dimension, int length, String units) {
    name(name).putInt(1).putInt(dimension).putInt(ATTRIBUTES).putInt(1);
    attribute("units", units);
    place(FLOAT, 4 * length);
  }

  private void place(int type, int bytes) {
    file.putInt(type).putInt(bytes).putInt(nextValues);
    nextValues += bytes;
  }

  private void attribute(String name, String value) {
    name(name).putInt(TEXT);
    name(value);
  }

  private ByteBuffer name(String name) {
    file.putInt(name.length());
    return text(name);
  }

  private ByteBuffer text(String text) {
    return file.put(text.getBytes(StandardCharsets.US_ASCII)).put(new byte[-text.length() & 3]);
  }
}
