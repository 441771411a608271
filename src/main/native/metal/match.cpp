#include "metal_device.h"

namespace isinglass::metal {
namespace {

/// Sorts the build rows by leader into `partners`, and notes each leader's run there.
void listPartners(Stream& stream, const Row* leaders, Row rows, Row* partners, Row* runStarts,
                  Row* runEnds) {
  RadixSort sorter(stream, rows, partners);
  copy(stream, leaders, rows, sorter.keys());
  // In these bits kNoRow is at least `rows`, so absent rows follow every run.
  sorter.sortBy((1u << bitWidth(rows)) - 1);
  sorter.deliver();
  stream.forItems("findRuns", rows, {sorter.keys(), runStarts, runEnds});
  stream.finish();
}

}  // namespace

void MetalDevice::match(const Call& call, const MatchSide& probe, const MatchSide& build,
                        const MatchState& state) {
  Stream stream(gpu_, call);
  const Row rows = build.keys.rows;
  Scratch<Row> leaders(call.memory, rows);
  findLeaders(stream, build, leaders.get(), &probe, state.starts);
  Scratch<Row> runStarts(call.memory, rows);
  Scratch<Row> runEnds(call.memory, rows);
  listPartners(stream, leaders.get(), rows, state.partners, runStarts.get(), runEnds.get());

  *state.totals = {0, 0};
  Scratch<Row> matched(call.memory, rows);
  fill(stream, matched.get(), rows, 0);
  const uint32_t flags = probe.keepUnmatched ? uint32_t{contract::kKeepUnmatched} : 0;
  stream.forTiles("countPairs", probe.keys.rows,
                  {state.starts, state.counts, runStarts.get(), runEnds.get(), flags, matched.get(),
                   &state.totals->probePairs});
  if (build.keepUnmatched) {
    Scratch<Row> marks(call.memory, rows + 1);
    stream.forItems("markUnmatched", rows, {leaders.get(), matched.get(), marks.get()});
    const Row unmatched = compact(stream, marks.get(), rows, state.unmatched);
    stream.finish();
    state.totals->unmatchedBuildRows = unmatched;
  }
  stream.finish();
}

void MetalDevice::writeProbePairs(const Call& call, const MatchState& state, Row* probeRows,
                                  Row* buildRows) {
  Stream stream(gpu_, call);
  Scratch<Row> offsets(call.memory, state.probeRows + 1);
  copy(stream, state.counts, state.probeRows, offsets.get());
  scan(stream, offsets.get(), state.probeRows);
  const bool buildIsEmpty = state.partners == state.unmatched;
  stream.forItems("writePairs", state.totals->probePairs,
                  {offsets.get(), state.probeRows, state.starts,
                   buildIsEmpty ? nullptr : state.partners, probeRows, buildRows});
  stream.finish();
}

}  // namespace isinglass::metal
