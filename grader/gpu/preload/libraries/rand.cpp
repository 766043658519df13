// cuRAND's own generators for the host give the device's sequences and need no GPU, so a generator
// for the device is one of those, whose numbers are handed on to the virtual GPU.
#include <curand.h>
#include <dlfcn.h>

#include <map>
#include <mutex>

#include "routines.hpp"

using namespace warpmark::preload;

namespace {

constexpr size_t kMostDeliveredBytes = 128 << 20;

/// Holds the stream of each generator that the program takes to be the device's.
struct Generators {
  std::mutex lock;
  std::map<curandGenerator_t, cudaStream_t> streams;
};

#define WARPMARK_OF_CURAND(NAME) reinterpret_cast<decltype(&(NAME))>(dlsym(RTLD_NEXT, #NAME))

template <class T, class... Settings>
curandStatus_t generate(curandStatus_t (*on_host)(curandGenerator_t, T*, size_t, Settings...),
                        curandGenerator_t generator, T* target, size_t count,
                        Settings... settings) {
  auto& generators = never_destroyed<Generators>();
  const std::lock_guard guard(generators.lock);
  const auto stream = generators.streams.find(generator);
  if (stream == generators.streams.end()) return on_host(generator, target, count, settings...);
  if (count > device_facts().memory_bytes / sizeof(T)) return CURAND_STATUS_LAUNCH_FAILURE;
  const uint64_t began = real_clock(CLOCK_THREAD_CPUTIME_ID);
  std::vector<T> numbers(count);
  const curandStatus_t status = on_host(generator, numbers.data(), count, settings...);
  disregard_cpu_time(began);
  if (status != CURAND_STATUS_SUCCESS) {
    const bool is_odd = status == CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    report_refusal(
        {status, is_odd ? "normal numbers come in pairs, and quasirandom ones by dimension" : ""},
        is_odd ? "CURAND_STATUS_LENGTH_NOT_MULTIPLE" : "the status " + std::to_string(status));
    return status;
  }
  const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()), count * sizeof(T));
  for (size_t done = 0; done < bytes.size(); done += kMostDeliveredBytes) {
    const std::string_view piece = bytes.substr(done, kMostDeliveredBytes);
    Routine routine{.library = Routine::Rand,
                    .kind = Routine::Delivery,
                    .d = array_at("output", reinterpret_cast<char*>(target) + done, Element::Byte)};
    routine.d.counts[0] = std::ssize(piece);
    routine.d.steps[0] = 1;
    if (submit(routine, stream->second, piece) != cudaSuccess) return CURAND_STATUS_LAUNCH_FAILURE;
  }
  return status;
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  const curandStatus_t status = WARPMARK_OF_CURAND(curandCreateGeneratorHost)(generator, type);
  auto& generators = never_destroyed<Generators>();
  const std::lock_guard guard(generators.lock);
  if (status == CURAND_STATUS_SUCCESS) generators.streams[*generator] = nullptr;
  return status;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  auto& generators = never_destroyed<Generators>();
  const std::lock_guard guard(generators.lock);
  generators.streams.erase(generator);
  return WARPMARK_OF_CURAND(curandDestroyGenerator)(generator);
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  auto& generators = never_destroyed<Generators>();
  const std::lock_guard guard(generators.lock);
  if (generators.streams.contains(generator)) generators.streams[generator] = stream;
  return generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define WARPMARK_PLAIN_NUMBERS(NAME, T)                                       \
  curandStatus_t NAME(curandGenerator_t generator, T* target, size_t count) { \
    return generate(WARPMARK_OF_CURAND(NAME), generator, target, count);      \
  }
WARPMARK_PLAIN_NUMBERS(curandGenerate, unsigned)
WARPMARK_PLAIN_NUMBERS(curandGenerateLongLong, unsigned long long)
WARPMARK_PLAIN_NUMBERS(curandGenerateUniform, float)
WARPMARK_PLAIN_NUMBERS(curandGenerateUniformDouble, double)

#define WARPMARK_NORMAL_NUMBERS(NAME, T)                                                           \
  curandStatus_t NAME(curandGenerator_t generator, T* target, size_t count, T mean, T deviation) { \
    return generate(WARPMARK_OF_CURAND(NAME), generator, target, count, mean, deviation);          \
  }
WARPMARK_NORMAL_NUMBERS(curandGenerateNormal, float)
WARPMARK_NORMAL_NUMBERS(curandGenerateNormalDouble, double)
WARPMARK_NORMAL_NUMBERS(curandGenerateLogNormal, float)
WARPMARK_NORMAL_NUMBERS(curandGenerateLogNormalDouble, double)
// NOLINTEND(bugprone-macro-parentheses)

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* target, size_t count,
                                     double mean) {
  return generate(WARPMARK_OF_CURAND(curandGeneratePoisson), generator, target, count, mean);
}
