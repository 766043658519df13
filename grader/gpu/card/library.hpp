#pragma once

#include <dlfcn.h>

namespace warpmark::card {

/// One of the driver's libraries, loaded only when a GPU is asked for, so that warpmark starts
/// without them. Their functions return 0 for success.
class Library {
 public:
  static constexpr int kMissing = -1;

  explicit Library(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {}

  void* find(const char* function) const { return handle_ ? dlsym(handle_, function) : nullptr; }

  /// The arguments must have the function's own types.
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const {
    auto* const address = reinterpret_cast<int (*)(Arguments...)>(find(function));
    return address ? address(arguments...) : kMissing;
  }

 private:
  void* handle_;
};

}  // namespace warpmark::card
