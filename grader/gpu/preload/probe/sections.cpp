#include <dlfcn.h>

#include <utility>

#include "watch.hpp"

// The runtime's functions are looked up by name, since the probe does not link the runtime.
namespace warpmark::preload {
namespace {

/// This is several times the L2 cache of any card.
constexpr size_t kFlushBytes = size_t{256} << 20;
/// An idle card needs about this long to raise its clocks.
constexpr uint64_t kWarmUpNanoseconds = 50'000'000;

template <class... Arguments>
bool call_runtime(const char* name, Arguments... arguments) {
  auto* const function = reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name));
  return function && function(arguments...) == 0;
}

void warm_up_and_flush() {
  static uint64_t warm_up = kWarmUpNanoseconds;
  void* buffer = nullptr;
  if (!call_runtime("cudaMalloc", &buffer, kFlushBytes)) return;
  const uint64_t until = now() + std::exchange(warm_up, 0);
  while (call_runtime("cudaMemset", buffer, 0, kFlushBytes) &&
         call_runtime("cudaDeviceSynchronize") && now() < until) {
  }
  call_runtime("cudaFree", buffer);
}

}  // namespace

void mark_section(bool begins) {
  if (!is_logging()) return;
  const Unwatched unwatched;
  if (orders().times_sections) {
    call_runtime("cudaDeviceSynchronize");
    if (begins) warm_up_and_flush();
  }
  const uint64_t time = now();
  write({.kind = Record::Mark, .from = time, .to = time, .values = {begins}});
}

}  // namespace warpmark::preload
