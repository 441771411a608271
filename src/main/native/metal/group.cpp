#include "metal_device.h"

namespace isinglass::metal {

void findLeaders(Stream& stream, const MatchSide& build, Row* buildLeaders, const MatchSide* probe,
                 Row* probeLeaders) {
  const Row rows = build.keys.rows;
  const Row capacity = 2 * rows + 1;
  Scratch<Row> slots(stream.memory(), capacity);
  Scratch<Row> tableLeaders(stream.memory(), rows);
  auto start = [&](const MatchSide& side, Row* leaders) {
    stream.forItems("startLeaders", side.keys.rows, {side.validity, flagIf(side.validity), leaders});
  };
  start(build, buildLeaders);
  if (probe != nullptr) start(*probe, probeLeaders);

  for (size_t word = 0; word < build.keys.words.size(); word++) {
    const Word* tableWords = rows == 0 ? nullptr : build.keys.words[word];
    copy(stream, buildLeaders, rows, tableLeaders.get());
    fill(stream, slots.get(), capacity, kNoRow);
    stream.forItems("insertRows", rows, {tableLeaders.get(), tableWords, slots.get(), capacity});
    auto refine = [&](const MatchSide& side, Row* leaders) {
      stream.forItems("refineLeaders", side.keys.rows,
                      {leaders, side.keys.words[word], tableLeaders.get(), tableWords, slots.get(),
                       capacity});
    };
    refine(build, buildLeaders);
    if (probe != nullptr) refine(*probe, probeLeaders);
  }
  stream.finish();  // Until then the command buffer holds the table's memory.
}

Row MetalDevice::group(const Call& call, const Keys& keys, Row* ids, Row* firstRows) {
  Stream stream(gpu_, call);
  Scratch<Row> leaders(call.memory, keys.rows);
  findLeaders(stream, {keys, {}, false}, leaders.get());

  // A group's number is how many leaders come before its own.
  Scratch<Row> ranks(call.memory, keys.rows + 1);
  stream.forItems("markLeaders", keys.rows, {leaders.get(), ranks.get()});
  const Row groups = compact(stream, ranks.get(), keys.rows, firstRows);
  gather(call, {sizeof(Row), ranks.get(), keys.rows, leaders.get(), keys.rows}, ids);
  return groups;
}

}  // namespace isinglass::metal
