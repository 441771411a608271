#include "stream.h"

#include <algorithm>

namespace isinglass::metal {
namespace {

constexpr size_t kDispatchItems = size_t{1} << 22;
constexpr size_t kCommandBufferItems = size_t{1} << 24;

}  // namespace

Stream::~Stream() {
  // Metal aborts the process if an encoder is released before it has ended.
  if (encoder_ != nullptr) runtime_.send(encoder_, kEndEncoding);
}

void Stream::begin() {
  call_.checkpoint();
  pool_.emplace(runtime_);
  commands_ = gpu_.newCommands();
  encoder_ = runtime_.send(commands_, kEncoder);
  if (encoder_ == nullptr) throw DeviceError("Metal gives no command encoder");
}

void Stream::dispatch(const char* kernel, size_t count, size_t itemsPerThreadgroup,
                      std::initializer_list<Argument> arguments) {
  for (size_t first = 0; first < count; first += kDispatchItems) {
    if (encoder_ == nullptr) begin();
    runtime_.send(encoder_, kSetPipeline, gpu_.pipeline(kernel));
    const contract::Launch launch{static_cast<uint32_t>(first), static_cast<uint32_t>(count)};
    runtime_.send(encoder_, kSetBytes, &launch, sizeof launch, Unsigned{0});
    Unsigned index = 1;
    for (const Argument& argument : arguments) bind(argument, index++);
    const size_t items = std::min(count - first, kDispatchItems);
    runtime_.send(encoder_, kDispatch, Size{ceilDivide(items, itemsPerThreadgroup), 1, 1},
                  Size{contract::kThreads, 1, 1});
    pendingItems_ += items;
    if (pendingItems_ >= kCommandBufferItems) finish();
  }
}

void Stream::bind(const Argument& argument, Unsigned index) {
  if (argument.constantBytes > 0) {
    return runtime_.send(encoder_, kSetBytes, &argument.constant, argument.constantBytes, index);
  }
  if (argument.address == nullptr) {
    return runtime_.send(encoder_, kSetBuffer, gpu_.placeholder().object(), Unsigned{0}, index);
  }
  const auto* buffer = static_cast<const Buffer*>(memory().find(argument.address));
  if (buffer == nullptr) throw DeviceError("the GPU was given memory that is not its session's");
  const Unsigned offset =
      static_cast<const char*>(argument.address) - static_cast<const char*>(buffer->address);
  runtime_.send(encoder_, kSetBuffer, buffer->object(), offset, index);
}

void Stream::finish() {
  if (encoder_ == nullptr) return;
  runtime_.send(std::exchange(encoder_, nullptr), kEndEncoding);
  gpu_.execute(commands_);
  pendingItems_ = 0;
  pool_.reset();
}

}  // namespace isinglass::metal
