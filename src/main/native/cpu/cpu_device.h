// The cpu device. Each kernel has a source file of its own.
#pragma once

#include "../device.h"

namespace isinglass::cpu {

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(unsigned threads) : threads_(threads) {}

  std::string hardware() const override;
  Limits limits() const override;
  size_t scratchBytes(Kernel kernel, size_t rows, size_t secondSize) const override;
  std::unique_ptr<Allocation> allocate(size_t bytes) override;

  void sort(const Call& call, const Keys& keys, Row* permutation) override;
  Row group(const Call& call, const Keys& keys, Row* ids, Row* firstRows) override;
  void reduce(const Call& call, const ReduceInput& input, void* results) override;
  void match(const Call& call, const MatchSide& probe, const MatchSide& build,
             const MatchState& state) override;
  void writeProbePairs(const Call& call, const MatchState& state, Row* probeRows,
                       Row* buildRows) override;
  Row select(const Call& call, const Program& program, Row rows, Row* selected) override;
  void gather(const Call& call, const GatherInput& input, void* target) override;

 private:
  size_t sortScratchBytes(size_t rows) const;
  size_t reduceScratchBytes(size_t rows, size_t groups) const;

  unsigned threads_;
};

}  // namespace isinglass::cpu
