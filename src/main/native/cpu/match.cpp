// Equi-join: groups the build side, then looks each probe row's group up.
#include <numeric>

#include "cpu_device.h"
#include "row_table.h"

namespace isinglass::cpu {
namespace {

/// A counting sort of the build rows by group. Group g is `partners[starts[g] .. starts[g + 1])`.
void listPartners(const Row* ids, Row rows, Row groups, Row* starts, Row* partners) {
  std::fill_n(starts, groups + 1, 0);
  for (Row row = 0; row < rows; row++) {
    if (ids[row] != kNoRow) starts[ids[row]]++;
  }
  std::partial_sum(starts, starts + groups + 1, starts);
  for (Row row = rows; row-- > 0;) {
    if (ids[row] != kNoRow) partners[--starts[ids[row]]] = row;
  }
}

}  // namespace

void CpuDevice::match(const Call& call, const MatchSide& probe, const MatchSide& build,
                      const MatchState& state) {
  const Workers workers{call, threads_};
  const Row buildRows = build.keys.rows;
  Scratch<Row> ids(call.memory, buildRows);
  Scratch<Row> firstRows(call.memory, buildRows);
  const RowTable table(workers, build.keys, build.validity, ids.get(), firstRows.get());
  Scratch<Row> starts(call.memory, table.groups() + 1);
  listPartners(ids.get(), buildRows, table.groups(), starts.get(), state.partners);
  Scratch<uint8_t> matched(call.memory, table.groups());
  std::fill_n(matched.get(), table.groups(), 0);

  auto countPairs = [&](Range block) {
    table.find(probe.keys, probe.validity, block, state.starts);
    uint64_t pairs = 0;
    for (size_t row = block.begin; row < block.end; row++) {
      const Row group = state.starts[row];
      Row count = probe.keepUnmatched ? 1 : 0;
      if (group != kNoRow) {
        state.starts[row] = starts[group];
        count = starts[group + 1] - starts[group];
        if (build.keepUnmatched && __atomic_load_n(&matched[group], __ATOMIC_RELAXED) == 0) {
          __atomic_store_n(&matched[group], 1, __ATOMIC_RELAXED);
        }
      }
      state.counts[row] = count;
      pairs += count;
    }
    return pairs;
  };
  *state.totals = {workers.offsetsOfBlocks(probe.keys.rows, countPairs).back(), 0};

  for (Row row = 0; build.keepUnmatched && row < buildRows; row++) {
    if (ids[row] == kNoRow || matched[ids[row]] == 0) {
      state.unmatched[state.totals->unmatchedBuildRows++] = row;
    }
  }
}

void CpuDevice::writeProbePairs(const Call& call, const MatchState& state, Row* probeRows,
                                Row* buildRows) {
  const Workers workers{call, threads_};
  const std::vector<uint64_t> offsets = workers.offsetsOfBlocks(state.probeRows, [&](Range block) {
    return std::accumulate(state.counts + block.begin, state.counts + block.end, uint64_t{0});
  });
  workers.forBlocks(state.probeRows, [&](Range block) {
    size_t pair = offsets[block.begin / kBlockRows];
    for (size_t row = block.begin; row < block.end; row++) {
      const Row start = state.starts[row];
      for (Row i = 0, count = state.counts[row]; i < count; i++, pair++) {
        probeRows[pair] = static_cast<Row>(row);
        buildRows[pair] = start == kNoRow ? kNoRow : state.partners[start + i];
      }
    }
  });
}

}  // namespace isinglass::cpu
