#pragma once

#include <map>
#include <string>

#include "execution/plan/plan.hpp"
#include "support/progress.hpp"

namespace warpmark::cache {

/// Evidence is the cache of one submission's serialised builds and runs.
using Evidence = std::map<std::string, std::string>;

struct Context {
  plan::Device device = plan::Device::Virtual;
  /// Null turns caching off.
  Evidence* evidence = nullptr;
  StepListener progress = [](const std::string&) {};
  /// A run with larger outputs is not cached.
  uint64_t most_output_bytes = kMiB;
  /// Builds and runs then wait while a host program is timed on this machine.
  bool takes_turns = false;
};

}  // namespace warpmark::cache
