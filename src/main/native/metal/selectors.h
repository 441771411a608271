// Every Objective-C message and constant that the host uses. `.ci/metal-checks` compares this file
// with bindings that were generated from Apple's headers.
#pragma once

#include <cstdint>

namespace isinglass::metal {

using Id = struct Object*;
using Unsigned = unsigned long;

struct Size {
  Unsigned width, height, depth;
};

/// A message, typed as its method is.
template <typename Signature>
struct Selector {
  const char* name;
};

#define SELECTOR(identifier, receiver, name, ...) constexpr Selector<__VA_ARGS__> identifier{name}

SELECTOR(kAlloc, NSObject, "alloc", Id());
SELECTOR(kInit, NSObject, "init", Id());
SELECTOR(kRetain, NSObject, "retain", Id());
SELECTOR(kRelease, NSObject, "release", void());
SELECTOR(kInitWithUtf8, NSString, "initWithUTF8String:", Id(const char*));
SELECTOR(kUtf8, NSString, "UTF8String", const char*());
SELECTOR(kFirstObject, NSArray, "firstObject", Id());
SELECTOR(kDescription, NSError, "localizedDescription", Id());

SELECTOR(kName, MTLDevice, "name", Id());
SELECTOR(kHasUnifiedMemory, MTLDevice, "hasUnifiedMemory", bool());
SELECTOR(kMaxBufferLength, MTLDevice, "maxBufferLength", Unsigned());
SELECTOR(kWorkingSetSize, MTLDevice, "recommendedMaxWorkingSetSize", uint64_t());
SELECTOR(kNewQueue, MTLDevice, "newCommandQueue", Id());
SELECTOR(kNewBuffer, MTLDevice, "newBufferWithLength:options:", Id(Unsigned, Unsigned));
SELECTOR(kNewLibrary, MTLDevice, "newLibraryWithSource:options:error:", Id(Id, Id, Id*));
SELECTOR(kNewPipeline, MTLDevice, "newComputePipelineStateWithFunction:error:", Id(Id, Id*));
SELECTOR(kSetLanguageVersion, MTLCompileOptions, "setLanguageVersion:", void(Unsigned));
SELECTOR(kSetFastMath, MTLCompileOptions, "setFastMathEnabled:", void(bool));
SELECTOR(kNewFunction, MTLLibrary, "newFunctionWithName:", Id(Id));
SELECTOR(kMaxThreads, MTLComputePipelineState, "maxTotalThreadsPerThreadgroup", Unsigned());
SELECTOR(kExecutionWidth, MTLComputePipelineState, "threadExecutionWidth", Unsigned());
SELECTOR(kContents, MTLBuffer, "contents", void*());
SELECTOR(kCommandBuffer, MTLCommandQueue, "commandBuffer", Id());
SELECTOR(kEncoder, MTLCommandBuffer, "computeCommandEncoder", Id());
SELECTOR(kCommit, MTLCommandBuffer, "commit", void());
SELECTOR(kStatus, MTLCommandBuffer, "status", Unsigned());
SELECTOR(kError, MTLCommandBuffer, "error", Id());
SELECTOR(kSetPipeline, MTLComputeCommandEncoder, "setComputePipelineState:", void(Id));
SELECTOR(kSetBuffer, MTLComputeCommandEncoder, "setBuffer:offset:atIndex:", void(Id, Unsigned, Unsigned));
SELECTOR(kSetBytes, MTLComputeCommandEncoder, "setBytes:length:atIndex:", void(const void*, Unsigned, Unsigned));
SELECTOR(kDispatch, MTLComputeCommandEncoder, "dispatchThreadgroups:threadsPerThreadgroup:", void(Size, Size));
SELECTOR(kEndEncoding, MTLCommandEncoder, "endEncoding", void());

#undef SELECTOR

#define CONSTANT(identifier, type, member, value) constexpr Unsigned identifier = value

CONSTANT(kSharedStorage, MTLResourceOptions, StorageModeShared, 0);
CONSTANT(kLanguageVersion, MTLLanguageVersion, Version2_4, 0x20004);
CONSTANT(kStatusCompleted, MTLCommandBufferStatus, Completed, 4);
CONSTANT(kStatusError, MTLCommandBufferStatus, Error, 5);

#undef CONSTANT

}  // namespace isinglass::metal
