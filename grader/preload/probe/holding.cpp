#include "holding.hpp"

#include <chrono>
#include <memory>
#include <thread>

#include "trace/trace.hpp"

namespace warpmark::preload {
namespace {

using Seconds = std::chrono::duration<double>;

/// Far longer than a host takes from a launch to the next line.
constexpr double kLeastSeconds = 1e-3;
/// After so much in all, work gets the least time only, and after twice as much none.
constexpr double kAmpleSeconds = 3;
/// The factors apply to the times of a card with these figures; the true ones are not known yet.
constexpr double kStartSeconds = 5e-6;
constexpr double kLinkBandwidth = 80e9;
constexpr double kDramBandwidth = 1e12;

struct Hold {
  uint32_t id = 0;
  Seconds length{};
};

void wait_out(const Hold& hold) {
  const Unwatched unwatched;
  std::this_thread::sleep_for(hold.length);
  write({.kind = Record::Held, .id = hold.id, .to = now()});
}

double added_seconds(const Record& record) {
  const trace::Slowdown& slowdown = orders().slowdown;
  const auto bytes = static_cast<double>(record.kind == Record::Launch ? orders().expected_bytes
                                                                       : record.values[2]);
  const auto kind = static_cast<trace::CallKind>(record.values[3]);
  if (record.kind != Record::Copy || kind == trace::CallKind::DeviceCopy)
    return (slowdown.compute - 1) * (kStartSeconds + 2 * bytes / kDramBandwidth);
  const double factor = kind == trace::CallKind::Upload ? slowdown.upload : slowdown.download;
  return (factor - 1) * (kStartSeconds + bytes / kLinkBandwidth);
}

}  // namespace

void hold_back(const std::vector<Record>& work, CUstream stream, uint32_t id) {
  static double total = 0;
  if (!orders().holds_work_back || work.empty() || total > 2 * kAmpleSeconds) return;
  const bool blocks = work.front().blocks_host != 0;
  double seconds = blocks ? 0 : kLeastSeconds;
  for (const Record& record : work)
    seconds += total + seconds < kAmpleSeconds ? added_seconds(record) : 0;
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
