// The JNI entry points of Bridge.java. No C++ exception gets past them.
#include <jni.h>

#include "device.h"

using namespace isinglass;

namespace {

/// Unwinds a kernel while the Java exception that cancelled it is pending.
struct JavaExceptionPending {};

template <typename T>
T* at(jlong address) {
  return reinterpret_cast<T*>(address);
}

jlong addressOf(const void* pointer) { return reinterpret_cast<jlong>(pointer); }

/// JNI takes modified UTF-8, and messages from the system may be in any encoding.
std::string ascii(std::string text) {
  for (char& letter : text) {
    if (static_cast<unsigned char>(letter) > 127) letter = '?';
  }
  return text;
}

void throwDeviceException(JNIEnv* env, const char* message) {
  if (env->ExceptionCheck()) return;
  jclass type = env->FindClass("dev/isinglass/offload/device/DeviceException");
  if (type != nullptr) env->ThrowNew(type, ascii(message).c_str());
}

template <typename Body>
auto guarded(JNIEnv* env, Body body) -> decltype(body()) {
  try {
    return body();
  } catch (const JavaExceptionPending&) {
    // The JVM throws it when this call returns.
  } catch (const std::bad_alloc&) {
    throwDeviceException(env, "allocation refused: the process is out of memory");
  } catch (const std::exception& error) {
    throwDeviceException(env, error.what());
  }
  return decltype(body())();
}

jmethodID runnableRun;

template <typename Body>
auto runKernel(JNIEnv* env, jlong handle, jobject checkpoint, Body body) {
  return guarded(env, [&] {
    Session& session = *at<Session>(handle);
    Call call{session.memory, [env, checkpoint] {
                env->CallVoidMethod(checkpoint, runnableRun);
                if (env->ExceptionCheck()) throw JavaExceptionPending{};
              }};
    return body(session.device, call);
  });
}

std::vector<jlong> longs(JNIEnv* env, jlongArray array) {
  jsize length = env->GetArrayLength(array);
  std::vector<jlong> values(static_cast<size_t>(length));
  env->GetLongArrayRegion(array, 0, length, values.data());
  return values;
}

Keys keysOf(const std::vector<jlong>& words, size_t first, jlong rows) {
  Keys keys{{}, static_cast<Row>(rows)};
  for (size_t i = first; i < words.size(); i++) keys.words.push_back(at<Word>(words[i]));
  return keys;
}

MatchSide sideOf(const std::vector<jlong>& side) {
  return {keysOf(side, 3, side[0]), {at<uint8_t>(side[1])}, side[2] != 0};
}

Program programOf(const std::vector<jlong>& code) {
  Program program;
  for (size_t i = 0; i < code.size(); i += 7) {
    program.push_back({static_cast<Operation>(code[i]), static_cast<Comparison>(code[i + 1]),
                       at<Word>(code[i + 2]), {at<uint8_t>(code[i + 3])}, at<Word>(code[i + 4]),
                       {at<uint8_t>(code[i + 5])}, static_cast<Word>(code[i + 6])});
  }
  return program;
}

}  // namespace

#define BRIDGE(Result, name) \
  extern "C" JNIEXPORT Result JNICALL Java_dev_isinglass_offload_device_Bridge_##name

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* machine, void*) {
  JNIEnv* env = nullptr;
  if (machine->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  jclass runnable = env->FindClass("java/lang/Runnable");
  if (runnable == nullptr) return JNI_ERR;
  runnableRun = env->GetMethodID(runnable, "run", "()V");
  return runnableRun == nullptr ? JNI_ERR : JNI_VERSION_1_8;
}

BRIDGE(jlong, openCpu)(JNIEnv* env, jclass, jint threads) {
  return guarded(env, [&] { return addressOf(openCpu(threads).release()); });
}

BRIDGE(jlong, openMetal)(JNIEnv* env, jclass, jstring library, jlong timeoutMillis) {
  return guarded(env, [&] {
    std::string path(env->GetStringUTFLength(library), '\0');
    env->GetStringUTFRegion(library, 0, env->GetStringLength(library), path.data());
    return addressOf(openMetal(path, std::chrono::milliseconds(timeoutMillis)).release());
  });
}

BRIDGE(jstring, hardware)(JNIEnv* env, jclass, jlong device) {
  return guarded(env,
                 [&] { return env->NewStringUTF(ascii(at<Device>(device)->hardware()).c_str()); });
}

BRIDGE(jlongArray, limits)(JNIEnv* env, jclass, jlong device) {
  Limits limits = at<Device>(device)->limits();
  jlong values[] = {limits.maxRows, static_cast<jlong>(limits.maxBufferBytes),
                    static_cast<jlong>(limits.maxTotalBytes), limits.readsAnyMemory};
  jlongArray array = env->NewLongArray(4);
  if (array != nullptr) env->SetLongArrayRegion(array, 0, 4, values);
  return array;
}

BRIDGE(jlong, scratchBytes)(JNIEnv*, jclass, jlong device, jint kernel, jint rows, jint second) {
  return at<Device>(device)->scratchBytes(static_cast<Kernel>(kernel), rows, second);
}

BRIDGE(jlong, openSession)(JNIEnv* env, jclass, jlong device) {
  return guarded(env, [&] { return addressOf(new Session(*at<Device>(device))); });
}

BRIDGE(void, closeSession)(JNIEnv*, jclass, jlong session) { delete at<Session>(session); }

BRIDGE(jlong, allocate)(JNIEnv* env, jclass, jlong session, jlong bytes) {
  return guarded(env, [&] { return addressOf(at<Session>(session)->memory.allocate(bytes)); });
}

BRIDGE(void, release)(JNIEnv*, jclass, jlong session, jlong address) {
  at<Session>(session)->memory.release(at<void>(address));
}

BRIDGE(jlong, peakBytes)(JNIEnv*, jclass, jlong session) {
  return at<Session>(session)->memory.peakBytes();
}

BRIDGE(void, sort)(JNIEnv* env, jclass, jlong session, jobject checkpoint, jlongArray words,
                   jint rows, jlong permutation) {
  runKernel(env, session, checkpoint, [&](Device& device, const Call& call) {
    device.sort(call, keysOf(longs(env, words), 0, rows), at<Row>(permutation));
  });
}

BRIDGE(jint, group)(JNIEnv* env, jclass, jlong session, jobject checkpoint, jlongArray words,
                    jint rows, jlong ids, jlong firstRows) {
  return runKernel(env, session, checkpoint, [&](Device& device, const Call& call) {
    return device.group(call, keysOf(longs(env, words), 0, rows), at<Row>(ids), at<Row>(firstRows));
  });
}

BRIDGE(void, reduce)(JNIEnv* env, jclass, jlong session, jobject checkpoint, jint reduction,
                     jlong ids, jint rows, jint groups, jlong values, jlong validity,
                     jlong results) {
  runKernel(env, session, checkpoint, [&](Device& device, const Call& call) {
    ReduceInput input{static_cast<Reduction>(reduction), at<Row>(ids), static_cast<Row>(rows),
                      static_cast<Row>(groups), at<Word>(values), {at<uint8_t>(validity)}};
    device.reduce(call, input, at<void>(results));
  });
}

BRIDGE(jlong, matchStateBytes)(JNIEnv*, jclass, jint probeRows, jint buildRows) {
  return MatchState::bytes(probeRows, buildRows);
}

BRIDGE(jlong, match)(JNIEnv* env, jclass, jlong session, jobject checkpoint, jlongArray probeSide,
                     jlongArray buildSide, jlong memory) {
  return runKernel(env, session, checkpoint, [&](Device& device, const Call& call) {
    MatchSide probe = sideOf(longs(env, probeSide));
    MatchSide build = sideOf(longs(env, buildSide));
    MatchState state(at<void>(memory), probe.keys.rows, build.keys.rows);
    device.match(call, probe, build, state);
    return state.pairs();
  });
}

BRIDGE(void, writeMatches)(JNIEnv* env, jclass, jlong session, jobject checkpoint, jlong memory,
                           jint probeRows, jint buildRows, jlong probeTarget, jlong buildTarget) {
  runKernel(env, session, checkpoint, [&](Device& device, const Call& call) {
    device.writeMatches(call, MatchState(at<void>(memory), probeRows, buildRows),
                        at<Row>(probeTarget), at<Row>(buildTarget));
  });
}

BRIDGE(jint, select)(JNIEnv* env, jclass, jlong session, jobject checkpoint, jlongArray code,
                     jint rows, jlong selected) {
  return runKernel(env, session, checkpoint, [&](Device& device, const Call& call) {
    return device.select(call, programOf(longs(env, code)), rows, at<Row>(selected));
  });
}

BRIDGE(void, gather)(JNIEnv* env, jclass, jlong session, jobject checkpoint, jint width,
                     jlong source, jint sourceRows, jlong rows, jint count, jlong target) {
  runKernel(env, session, checkpoint, [&](Device& device, const Call& call) {
    GatherInput input{static_cast<unsigned>(width), at<void>(source), static_cast<Row>(sourceRows),
                      at<Row>(rows), static_cast<Row>(count)};
    device.gather(call, input, at<void>(target));
  });
}
