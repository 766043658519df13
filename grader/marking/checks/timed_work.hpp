#pragma once

#include <optional>

#include "marking/checks/registry.hpp"

namespace warpmark::checks {

/// TimedWork sums up the sections that a harness marks, or the whole run if it marks none.
struct TimedWork {
  explicit TimedWork(const evidence::Run& run);

  size_t sections = 0;
  double seconds = 0;
  double kernel_seconds = 0;
  /// This is the time of kernels outside the sections, or for a host program all the time there.
  double seconds_outside = 0;
  double host_seconds = 0;
  size_t launches = 0;
  double flops = 0;
  double instructions = 0;
  double touched_bytes = 0;
  double copied_bytes = 0;
};

spec::Key host_time_setting();

/// The host's time is free on the virtual GPU, so this looks for work that was moved there.
class HostWork {
 public:
  explicit HostWork(const Setup& setup);
  /// The trial must have a reference.
  std::optional<Observation> operator()(const Trial& trial) const;

 private:
  const spec::Bindings* bindings_;
  std::optional<spec::Expression> allowed_;
};

}  // namespace warpmark::checks
