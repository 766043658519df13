#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <warpmark/outlet.hpp>

// OpenCL's header is not included, so that the tracer builds with any SYCL compiler.
namespace watch {

/// Every argument and result of an OpenCL call fits in a Word.
using Word = uintptr_t;

template <class Pointer>
Word word(Pointer* pointer) {
  return reinterpret_cast<Word>(pointer);
}

/// An implementation may call its own functions, and so re-enter the wrappers.
inline thread_local bool is_in_library = false;
/// A SYCL runtime has taken its extension functions from this platform.
inline Word platform = 0;

template <class Result = int32_t, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  void* function = dlsym(RTLD_NEXT, name);
  // A SYCL runtime loads the library privately, so RTLD_NEXT misses it.
  if (!function) function = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), name);
  if (!function)
    function = call<void*>("clGetExtensionFunctionAddressForPlatform", Word{platform}, name);
  const bool was_in_library = is_in_library;
  is_in_library = true;
  const Result result = reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  is_in_library = was_in_library;
  return result;
}

/// Returns the result of a clGet...Info call, or 0 if the call fails.
template <class Value = Word>
Value ask(const char* name, Word object, uint32_t question) {
  Value value = 0;
  call(name, object, question, sizeof value, &value, Word{});
  return value;
}

/// The status is 0 for a complete event, and negative for a failed one.
inline int32_t status_of(Word event) { return ask<int32_t>("clGetEventInfo", event, 0x11D3); }

inline bool kernels_are(const char* mode) {
  const char* chosen = std::getenv("WARPMARK_KERNELS");
  return chosen && std::strcmp(chosen, mode) == 0;
}

inline void append(const char* name, const std::string& text) {
  warpmark::send_report(name, text.data(), text.size());
}

inline int32_t noted(int32_t error, const char* what, size_t amount) {
  if (error == 0 && !is_in_library) append("offload", what + (" " + std::to_string(amount)) + "\n");
  return error;
}

}  // namespace watch
