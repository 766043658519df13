#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <warpmark/outlet.hpp>

// OpenCL's own functions, and the reports. Without OpenCL's header, this builds beside any SYCL
// compiler.
namespace watch {

/// Each argument and result of an OpenCL call fits one.
using Word = uintptr_t;

template <class Pointer>
Word word(Pointer* pointer) {
  return reinterpret_cast<Word>(pointer);
}

/// An implementation may call its own functions, and so reach those that stand in front of them.
inline thread_local bool is_in_library = false;
/// The one from which a SYCL runtime has taken its extensions.
inline Word platform = 0;

template <class Result = int32_t, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  void* function = dlsym(RTLD_NEXT, name);
  // A SYCL runtime loads the library for itself only.
  if (!function) function = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), name);
  if (!function)
    function = call<void*>("clGetExtensionFunctionAddressForPlatform", Word{platform}, name);
  const bool was_in_library = is_in_library;
  is_in_library = true;
  const Result result = reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  is_in_library = was_in_library;
  return result;
}

/// What one of the clGet...Info calls answers; 0 if it fails.
template <class Value = Word>
Value ask(const char* name, Word object, uint32_t question) {
  Value value = 0;
  call(name, object, question, sizeof value, &value, Word{});
  return value;
}

/// 0 is complete, and less is a failure.
inline int32_t status_of(Word event) { return ask<int32_t>("clGetEventInfo", event, 0x11D3); }

inline bool kernels_are(const char* mode) {
  const char* chosen = std::getenv("WARPMARK_KERNELS");
  return chosen && std::strcmp(chosen, mode) == 0;
}

inline void append(const char* name, const std::string& text) {
  warpmark::send_report(name, text.data(), text.size());
}

/// Adds a line to the report `offload`, unless the call has failed.
inline int32_t noted(int32_t error, const char* what, size_t amount) {
  if (error == 0 && !is_in_library) append("offload", what + (" " + std::to_string(amount)) + "\n");
  return error;
}

}  // namespace watch
