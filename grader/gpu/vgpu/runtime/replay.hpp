#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/trace/settings.hpp"
#include "gpu/vgpu/run/execute.hpp"

namespace warpmark::vgpu {

/// Reruns a launch on seeded data in a private memory. The program's own data proves nothing
/// (doubling zeros gives zeros), and the program must never see other data.
class Replay {
 public:
  /// Call this before the launch runs: it copies small allocations, which may hold settings.
  Replay(Grid grid, const Memory& memory);

  /// Call this after the launch has run, to identify the source and target arrays.
  void observe(const Execution& execution);

  /// Call this after the program has ended, so that the replay can reuse its memory.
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
  bool has_doubles_ = false;
  bool has_singles_ = false;
  /// This detects a kernel that stores doubles but computes with floats.
  bool stores_wide_values_ = false;
  uint8_t widest_store_ = 0;
};

}  // namespace warpmark::vgpu
