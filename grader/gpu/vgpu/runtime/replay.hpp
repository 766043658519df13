#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/trace/settings.hpp"
#include "gpu/vgpu/run/execute.hpp"

namespace warpmark::vgpu {

/// A launch, kept to be run again on seeded data in a private memory. The program's own data
/// proves nothing (doubling zeros gives zeros), and the program must never see other data.
class Replay {
 public:
  /// Call before the launch runs: small allocations, which may hold its settings, are copied.
  Replay(Grid grid, const Memory& memory);

  /// Call after the launch has run, to tell the array from the rest.
  void observe(const Execution& execution);

  /// Best called when the program has ended and its memory is free again.
  trace::Effect run(const trace::Settings& settings, unsigned cores) const;

 private:
  template <class T>
  trace::Effect run_as(trace::ElementType type, const trace::Settings& settings,
                       unsigned cores) const;

  Grid grid_;
  std::vector<Region> regions_;
  std::map<int, std::string> contents_;
  Region source_;
  Region target_;
  /// Whether the launch ran floating-point instructions of each precision.
  bool has_doubles_ = false;
  bool has_singles_ = false;
  /// As does a kernel that keeps doubles, and computes with floats.
  bool stores_wide_values_ = false;
  uint8_t widest_store_ = 0;
};

}  // namespace warpmark::vgpu
