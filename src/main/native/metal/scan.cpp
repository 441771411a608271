#include "metal_device.h"

namespace isinglass::metal {
namespace {

void scanInto(Stream& stream, Row* items, size_t count, Row* total) {
  const size_t tiles = ceilDivide(count, contract::kTileRows);
  if (tiles == 1) return stream.forTiles("scanTiles", count, {items, total});
  Scratch<Row> tileOffsets(stream.memory(), tiles);
  stream.forTiles("scanTiles", count, {items, tileOffsets.get()});
  scanInto(stream, tileOffsets.get(), tiles, total);
  stream.forItems("addTileOffsets", count, {items, tileOffsets.get()});
}

}  // namespace

void scan(Stream& stream, Row* items, size_t count) { scanInto(stream, items, count, items + count); }

Row compact(Stream& stream, Row* marks, Row count, Row* rows) {
  if (count == 0) return 0;
  scan(stream, marks, count);
  stream.forItems("compactRows", count, {marks, rows});
  stream.finish();
  return marks[count];
}

}  // namespace isinglass::metal
