#pragma once

#include <dlfcn.h>

namespace warpmark::card {

/// Loads a driver library at run time, so that warpmark also starts without a driver.
class Library {
 public:
  static constexpr int kMissing = -1;

  explicit Library(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {}

  void* find(const char* function) const { return handle_ ? dlsym(handle_, function) : nullptr; }

  /// Returns 0 for success. The argument types must match the C function's exactly.
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const {
    auto* const address = reinterpret_cast<int (*)(Arguments...)>(find(function));
    return address ? address(arguments...) : kMissing;
  }

 private:
  void* handle_;
};

}  // namespace warpmark::card
