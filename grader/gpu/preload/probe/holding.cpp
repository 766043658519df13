#include "holding.hpp"

#include <chrono>
#include <memory>
#include <thread>

#include "gpu/trace/trace.hpp"

namespace warpmark::preload {
namespace {

using Seconds = std::chrono::duration<double>;

/// This minimum delay is far longer than a host takes from a launch to its next line.
constexpr double kLeastSeconds = 1e-3;
constexpr double kAmpleSeconds = 0.75 * trace::kMostHeldSeconds;
constexpr double kStartSeconds = 5e-6;
/// The call itself is slowed too, so that even a timer that does not wait follows the slowdown.
constexpr double kCallSeconds = 2e-6;

struct Hold {
  uint32_t id = 0;
  Seconds length{};
};

void wait_out(const Hold& hold) {
  const Unwatched unwatched;
  std::this_thread::sleep_for(hold.length);
  write({.kind = Record::Held, .id = hold.id, .to = now()});
}

double factor_of(const Record& record) {
  const trace::Slowdown& slowdown = orders().slowdown;
  const auto kind = static_cast<trace::CallKind>(record.values[3]);
  if (record.kind != Record::Copy || kind == trace::CallKind::DeviceCopy) return slowdown.compute;
  return kind == trace::CallKind::Upload ? slowdown.upload : slowdown.download;
}

double usual_seconds(const Record& record) {
  const auto bytes = static_cast<double>(record.kind == Record::Launch ? orders().expected_bytes
                                                                       : record.values[2]);
  const bool crosses_link =
      record.kind == Record::Copy &&
      static_cast<trace::CallKind>(record.values[3]) != trace::CallKind::DeviceCopy;
  return kStartSeconds +
         (crosses_link ? bytes / orders().link_bandwidth : 2 * bytes / orders().dram_bandwidth);
}

}  // namespace

void hold_back(const std::vector<Record>& work, CUstream stream, uint32_t id) {
  static double total = 0;
  if (!orders().holds_work_back || work.empty() || total > trace::kMostHeldSeconds) return;
  const bool blocks = work.front().blocks_host != 0;
  double seconds = blocks ? 0 : kLeastSeconds;
  for (const Record& record : work) {
    if (total + seconds < kAmpleSeconds) seconds += (factor_of(record) - 1) * usual_seconds(record);
  }
  const double in_the_call =
      total < kAmpleSeconds ? (factor_of(work.front()) - 1) * kCallSeconds : 0;
  std::this_thread::sleep_for(Seconds(in_the_call));
  total += in_the_call;
  total += seconds;
  if (blocks) return wait_out({id, Seconds(seconds)});
  const CUhostFn in_stream = [](void* hold) {
    wait_out(*std::unique_ptr<Hold>(static_cast<Hold*>(hold)));
  };
  auto hold = std::make_unique<Hold>(Hold{id, Seconds(seconds)});
  if (cuLaunchHostFunc(stream, in_stream, hold.get()) == CUDA_SUCCESS)
    static_cast<void>(hold.release());
}

}  // namespace warpmark::preload
