#include "emulator.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <numeric>

#include "assembly.h"

// The bounds of the section that holds every kernel's threadgroup variables.
#ifdef __APPLE__
extern char threadgroupBegin[] __asm("section$start$__DATA$__threadgroup");
extern char threadgroupEnd[] __asm("section$end$__DATA$__threadgroup");
#else
extern char threadgroupBegin[] __asm("__start_threadgroup_memory");
extern char threadgroupEnd[] __asm("__stop_threadgroup_memory");
#endif

/// Saves the callee-saved registers on this stack, and restores them from another. Unlike swapcontext
/// it makes no system call, which is what lets a thousand queries run in a minute.
extern "C" void switchStack(void** saveTo, void* restoreFrom);

#if defined(__x86_64__)
ASSEMBLY_FUNCTION(switchStack, R"(
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret)");
constexpr size_t kFrameWords = 8;
constexpr size_t kReturnWord = 6;
#else
ASSEMBLY_FUNCTION(switchStack, R"(
  sub sp, sp, #160
  stp x19, x20, [sp, #0]
  stp x21, x22, [sp, #16]
  stp x23, x24, [sp, #32]
  stp x25, x26, [sp, #48]
  stp x27, x28, [sp, #64]
  stp x29, x30, [sp, #80]
  stp d8, d9, [sp, #96]
  stp d10, d11, [sp, #112]
  stp d12, d13, [sp, #128]
  stp d14, d15, [sp, #144]
  mov x9, sp
  str x9, [x0]
  mov sp, x1
  ldp x19, x20, [sp, #0]
  ldp x21, x22, [sp, #16]
  ldp x23, x24, [sp, #32]
  ldp x25, x26, [sp, #48]
  ldp x27, x28, [sp, #64]
  ldp x29, x30, [sp, #80]
  ldp d8, d9, [sp, #96]
  ldp d10, d11, [sp, #112]
  ldp d12, d13, [sp, #128]
  ldp d14, d15, [sp, #144]
  add sp, sp, #160
  ret)");
constexpr size_t kFrameWords = 20;
constexpr size_t kReturnWord = 11;
#endif

namespace emulator {
namespace {

/// Not a power of two, so that the stacks' tops spread over the cache. Room for a signal handler too.
constexpr size_t kStackWords = (64 * 1024 + 320) / sizeof(void*);

/// The basic blocks that one thread may run. A kernel that leaves the work to one thread, or never
/// ends, goes over.
constexpr unsigned kBlockBudget = 20000;

struct Fiber {
  void* stackPointer;
  unsigned blocksRun;
  uint32_t laneValue;
};

/// Threads that wait for each other at one place in the source.
struct Meeting {
  unsigned waiting = 0;
  int line = 0;
};

std::mutex oneDispatchAtATime;
alignas(16) void* stacks[kMaxThreads][kStackWords];
Fiber fibers[kMaxThreads];
void* dispatcherStack;
uint64_t randomState = 1;

// The threadgroup that is running.
Body kernel;
const Pointer* buffers;
unsigned threadgroup;
unsigned threadCount;
unsigned ready[kMaxThreads];
unsigned readyCount;
unsigned finishedCount;
unsigned current;
Meeting threadgroupMeeting;
Meeting laneMeetings[kMaxThreads / kLanes];
const char* mistake;

unsigned randomBelow(size_t bound) {
  randomState = randomState * 6364136223846793005 + 1442695040888963407;
  return static_cast<unsigned>((randomState >> 32) * bound >> 32);
}

/// Leaves the threadgroup's fibers where they are; they own nothing.
void abandon(const char* reason) {
  mistake = reason;
  switchStack(&fibers[current].stackPointer, dispatcherStack);
}

/// Runs any ready fiber, or returns to the dispatcher if there is none.
void switchFrom(void** saveTo) {
  if (readyCount == 0) return switchStack(saveTo, dispatcherStack);
  const unsigned choice = randomBelow(readyCount);
  current = ready[choice];
  ready[choice] = ready[--readyCount];
  if (saveTo != &fibers[current].stackPointer) switchStack(saveTo, fibers[current].stackPointer);
}

void suspend() { switchFrom(&fibers[current].stackPointer); }

void runThread() {
  // A prime above any thread count, so this permutes the indices.
  const unsigned member = (current * 293 + 11) % threadCount;
  kernel({buffers, threadgroup * threadCount + member, threadgroup, member, current / kLanes,
          current % kLanes});
  finishedCount++;
  suspend();
}

/// Returns true for the last of `size` threads to arrive, after making all of them ready.
bool arrive(Meeting& meeting, unsigned first, unsigned size, int line) {
  if (meeting.waiting > 0 && meeting.line != line) abandon("threads wait at different barriers");
  meeting.line = line;
  if (++meeting.waiting < size) return false;
  meeting.waiting = 0;
  std::iota(ready + readyCount, ready + readyCount + size, first);
  readyCount += size;
  return true;
}

void combine(Collective collective, Fiber* lanes) {
  uint32_t result = 0;
  for (unsigned lane = 0; lane < kLanes; lane++) {
    const uint32_t value = lanes[lane].laneValue;
    lanes[lane].laneValue = result;
    result = collective == Collective::PrefixSum ? result + value
             : collective == Collective::Ballot  ? result | value << lane
                                                 : result | value;
  }
  for (unsigned lane = 0; collective != Collective::PrefixSum && lane < kLanes; lane++) {
    lanes[lane].laneValue = result;
  }
}

void runThreadgroup() {
  std::memset(threadgroupBegin, kPoison, threadgroupEnd - threadgroupBegin);
  threadgroupMeeting = {};
  std::fill(std::begin(laneMeetings), std::end(laneMeetings), Meeting{});
  for (unsigned thread = 0; thread < threadCount; thread++) {
    void** frame = stacks[thread] + kStackWords - kFrameWords;
    frame[kReturnWord] = reinterpret_cast<void*>(runThread);
    fibers[thread] = {frame, 0, 0};
    ready[thread] = thread;
  }
  readyCount = threadCount;
  finishedCount = 0;
  switchFrom(&dispatcherStack);
  if (mistake == nullptr && finishedCount < threadCount) {
    mistake = "some threads wait at a barrier that others never reach";
  }
}

}  // namespace

void yield() {
  ready[readyCount++] = current;
  suspend();
}

bool failsSpuriously() { return randomBelow(8) == 0; }

void threadgroupBarrier(int line) {
  arrive(threadgroupMeeting, 0, threadCount, line);
  suspend();
}

uint32_t acrossLanes(Collective collective, uint32_t value, int line) {
  Fiber& self = fibers[current];
  const unsigned first = current / kLanes * kLanes;
  self.laneValue = value;
  if (arrive(laneMeetings[current / kLanes], first, kLanes, line)) combine(collective, fibers + first);
  suspend();
  return self.laneValue;
}

std::string dispatch(Body function, const Pointer* arguments, size_t threadgroups, unsigned threads) {
  std::lock_guard<std::mutex> lock(oneDispatchAtATime);
  std::vector<unsigned> order(threadgroups);
  std::iota(order.begin(), order.end(), 0);
  kernel = function;
  buffers = arguments;
  threadCount = threads;
  mistake = nullptr;
  for (size_t left = threadgroups; left > 0 && mistake == nullptr; left--) {
    std::swap(order[randomBelow(left)], order[left - 1]);
    threadgroup = order[left - 1];
    runThreadgroup();
  }
  kernel = nullptr;
  return mistake == nullptr ? "" : mistake;
}

/// The compiler calls this in each basic block of the kernels (-fsanitize-coverage=trace-pc).
extern "C" void __sanitizer_cov_trace_pc() {
  if (kernel != nullptr && ++fibers[current].blocksRun > kBlockBudget) {
    abandon("one thread does too much of the work");
  }
}

}  // namespace emulator
