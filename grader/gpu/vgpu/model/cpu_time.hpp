#pragma once

#include <algorithm>

namespace warpmark::vgpu {

/// Counts the CPU time that `warpmark run` adds to the host's clocks. The timeline never sees it,
/// so that events, queries and findings are the same in every run.
class CpuTime {
 public:
  double seconds() const { return seconds_; }

  /// A short stretch next to a CUDA call is mostly the preloaded library's work, and is left out.
  void spend(double seconds, bool ends_at_clock, bool device_is_busy) {
    const bool is_between_clocks = ends_at_clock && began_at_clock_;
    began_at_clock_ = ends_at_clock;
    if (seconds < kShortSeconds && !is_between_clocks) seconds = 0;
    seconds_ += seconds;
    beside_device_ = device_is_busy ? beside_device_ + seconds : 0;
  }

  /// CPU time that overlapped the device's work shortens the wait for the device.
  void wait(double seconds) {
    const double overlap = std::min(seconds, beside_device_);
    seconds_ -= overlap;
    beside_device_ -= overlap;
  }

 private:
  static constexpr double kShortSeconds = 250e-6;

  double seconds_ = 0;
  double beside_device_ = 0;
  bool began_at_clock_ = false;
};

}  // namespace warpmark::vgpu
