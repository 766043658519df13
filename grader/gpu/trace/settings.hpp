#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace warpmark::trace {

/// These factors scale the simulated times, so a program's timed figures must change with them.
struct Slowdown {
  double upload = 1;
  double compute = 1;
  double download = 1;
};

/// The assembler reports what a kernel's thread needs, which PTX does not state.
struct Resources {
  uint32_t registers = 0;
  /// The code stores and loads so many bytes of registers that did not fit.
  uint32_t spilled_bytes = 0;

  bool operator==(const Resources&) const = default;
};
/// The keys are the kernels' mangled names.
using ResourceTable = std::map<std::string, Resources>;

struct Settings {
  std::string machine_name;
  /// The machine file's figures are in base units.
  std::map<std::string, double> figures;
  Slowdown slowdown;
  std::string source_root;
  ResourceTable resources;
  /// Budgets count warp instructions.
  uint64_t launch_budget = 0;
  uint64_t run_budget = 0;
  /// This limits the warp instructions that may run without any block finishing.
  uint64_t block_budget = UINT64_MAX;
  /// Skips the race and initialisation analyses.
  bool fast = false;
  /// This allocation size is only a performance hint.
  uint64_t expected_bytes = 0;
  bool adds_host_time = false;
  /// Lifts the limit on calls; the trace then omits late calls that add nothing new.
  bool may_be_long = false;
  /// Gives a repeated launch the time of its first run, and does not compute it again.
  bool reuses_launches = false;
  /// If this is not 0, each distinct launch is replayed to find where it multiplies by it.
  double replay_factor = 0;
  uint64_t seed = 0;
  /// Fills fresh device and shared memory with NaNs, so that uninitialised reads show.
  bool poisons_memory = false;
  /// Records the host's real CPU time, which makes the traces of equal runs differ.
  bool measures_host = false;
};

std::string to_bytes(const Settings& settings);
Settings settings_from(std::string_view bytes);

}  // namespace warpmark::trace
