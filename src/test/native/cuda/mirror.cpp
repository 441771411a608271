#include "mirror.h"

#include <signal.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <set>

#include "check.h"

namespace backend {
namespace {

constexpr size_t kChunkBytes = size_t{2} << 20;

std::mutex mutex;
std::set<Mirror*> mirrors;

/// The fault comes from a plain access in the host or the rig, never from inside CUDA or this file,
/// so locking and copying are safe here.
void onFault(int, siginfo_t* fault, void*) {
  std::lock_guard<std::mutex> lock(mutex);
  for (Mirror* mirror : mirrors) {
    if (mirror->moveToHost(static_cast<const char*>(fault->si_addr))) return;
  }
  signal(SIGSEGV, SIG_DFL);  // A real fault: the access runs again, and ends the process.
}

void setUp() {
  struct sigaction action {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
  // Freed memory stays in the pool, or asking the driver for scratch would outlast most kernels.
  cudaMemPool_t pool;
  uint64_t kept = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, 0));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
}

void protect(char* start, size_t bytes, int access) {
  if (mprotect(start, bytes, access) == 0) return;
  std::perror("mprotect");
  std::_Exit(1);
}

}  // namespace

std::unique_ptr<Mirror> Mirror::allocate(size_t bytes) {
  static std::once_flag once;
  std::call_once(once, setUp);
  void* host = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (host == MAP_FAILED) return nullptr;
  madvise(host, bytes, MADV_HUGEPAGE);
  void* gpu;
  if (cudaMallocAsync(&gpu, bytes, nullptr) != cudaSuccess) {
    munmap(host, bytes);
    return nullptr;
  }
  return std::unique_ptr<Mirror>(new Mirror(static_cast<char*>(host), static_cast<char*>(gpu), bytes));
}

Mirror::Mirror(char* host, char* gpu, size_t bytes) : host_(host), gpu_(gpu), bytes_(bytes) {
  std::lock_guard<std::mutex> lock(mutex);
  mirrors.insert(this);
}

Mirror::~Mirror() {
  std::lock_guard<std::mutex> lock(mutex);
  mirrors.erase(this);
  munmap(host_, bytes_);
  cudaFreeAsync(gpu_, nullptr);  // Fails only after a kernel has, which its command buffer reports.
}

size_t Mirror::chunkBytes(size_t offset) const { return std::min(kChunkBytes, bytes_ - offset); }

char* Mirror::moveToGpu() {
  for (size_t offset : onHost_) {
    check(cudaMemcpy(gpu_ + offset, host_ + offset, chunkBytes(offset), cudaMemcpyHostToDevice));
  }
  if (!onHost_.empty()) protect(host_, bytes_, PROT_NONE);
  onHost_.clear();
  wasOnGpu_ = true;
  return gpu_;
}

bool Mirror::moveToHost(const char* address) {
  const size_t distance = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(host_);
  if (distance >= bytes_) return false;
  const size_t offset = distance / kChunkBytes * kChunkBytes;
  protect(host_ + offset, chunkBytes(offset), PROT_READ | PROT_WRITE);
  if (wasOnGpu_) {
    check(cudaMemcpy(host_ + offset, gpu_ + offset, chunkBytes(offset), cudaMemcpyDeviceToHost));
  }
  onHost_.push_back(offset);
  return true;
}

}  // namespace backend
