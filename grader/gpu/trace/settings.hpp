#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace warpmark::trace {

/// Factors on the virtual machine's times. Figures that come from a timer must follow them.
struct Slowdown {
  double upload = 1;
  double compute = 1;
  double download = 1;
};

/// What the virtual GPU is asked to be and to record.
struct Settings {
  std::string machine_name;
  /// The machine file's figures, in base units.
  std::map<std::string, double> figures;
  Slowdown slowdown;
  /// Source files below this folder are the submission's own.
  std::string source_root;
  /// A thread's registers as the compiler reported them, by the kernel's mangled name.
  std::map<std::string, uint32_t> registers;
  /// Warp instructions that one launch, and the whole run, may take.
  uint64_t launch_budget = 0;
  uint64_t run_budget = 0;
  /// The same without any block coming to its end.
  uint64_t block_budget = UINT64_MAX;
  /// Leaves out the race and initialisation analyses, and spreads blocks over all cores.
  bool fast = false;
  /// The size of an allocation that the program is expected to make; a hint for speed only.
  uint64_t expected_bytes = 0;
  bool adds_host_time = false;
  /// Lifts the limit on calls; the trace then leaves out late ones that tell nothing new.
  bool may_be_long = false;
  /// Gives a repeated launch the time of its first run, and does not compute it again.
  bool reuses_launches = false;
  /// Unless 0, each different launch is replayed to see where it multiplies by this factor.
  double replay_factor = 0;
  uint64_t seed = 0;
  /// Fresh device and shared memory holds NaNs and not zeros, so that results show any use of it.
  bool poisons_memory = false;
};

std::string to_bytes(const Settings& settings);
Settings settings_from(std::string_view bytes);

}  // namespace warpmark::trace
