#include "cpu_device.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "row_table.h"
#include "simd.h"

namespace isinglass::cpu {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

size_t pageSize() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

[[noreturn]] void refuse(size_t bytes) {
  throw DeviceError("allocation refused: the system has no " + std::to_string(bytes) + " bytes");
}

struct HeapAllocation final : Allocation {
  explicit HeapAllocation(size_t size) {
    if (posix_memalign(&address, pageSize(), size) != 0) refuse(size);
    bytes = size;
  }
  ~HeapAllocation() override { free(address); }
};

/// Huge pages where the system gives them: first touching small pages would cost a large sort about
/// as much as sorting does.
class MappedAllocation final : public Allocation {
 public:
  explicit MappedAllocation(size_t size) : mappedBytes_(size + 2 * kHugePage) {
    mapping_ = mmap(nullptr, mappedBytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (mapping_ == MAP_FAILED) refuse(size);
    address = reinterpret_cast<void*>(ceilDivide(reinterpret_cast<uintptr_t>(mapping_), kHugePage) *
                                      kHugePage);
    bytes = size;
#ifdef MADV_HUGEPAGE
    madvise(address, size, MADV_HUGEPAGE);  // Only advice: a refusal costs speed alone.
#endif
  }
  ~MappedAllocation() override { munmap(mapping_, mappedBytes_); }

 private:
  void* mapping_;
  size_t mappedBytes_;
};

}  // namespace

std::string CpuDevice::hardware() const {
  return std::to_string(threads_) + (threads_ == 1 ? " thread, " : " threads, ") + instructionSet();
}

Limits CpuDevice::limits() const {
  uint64_t memory = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * pageSize();
  return {Row{1} << 30, memory, memory, true};
}

size_t CpuDevice::scratchBytes(Kernel kernel, size_t rows, size_t secondSize) const {
  // Covers the arrays with an entry per block of rows, and rounding.
  size_t bookkeeping = 1024 + rows / 1024;
  switch (kernel) {
    case Kernel::Sort:
      return bookkeeping + sortScratchBytes(rows);
    case Kernel::Group:
      return bookkeeping + RowTable::scratchBytes(rows);
    case Kernel::Reduce:
      return bookkeeping + reduceScratchBytes(rows, secondSize);
    case Kernel::Match:
      return bookkeeping + MatchState::bytes(rows, secondSize) + RowTable::scratchBytes(secondSize) +
             secondSize * (3 * sizeof(Row) + 1);
    case Kernel::Select:
      return bookkeeping + rows / 8;
    case Kernel::Gather:
      break;
  }
  return 0;
}

std::unique_ptr<Allocation> CpuDevice::allocate(size_t bytes) {
  if (bytes < kHugePage) return std::make_unique<HeapAllocation>(bytes);
  if (bytes > limits().maxBufferBytes) refuse(bytes);
  return std::make_unique<MappedAllocation>(bytes);
}

}  // namespace isinglass::cpu

std::unique_ptr<isinglass::Device> isinglass::openCpu(unsigned threads) {
  return std::make_unique<cpu::CpuDevice>(threads);
}
