#pragma once

#include <map>
#include <string>

#include "execution/plan/plan.hpp"
#include "support/progress.hpp"

namespace warpmark::cache {

/// The serialised builds and runs of one submission, by key. They let it be marked again without
/// running anything.
using Evidence = std::map<std::string, std::string>;

struct Context {
  plan::Device device = plan::Device::Virtual;
  /// Without it, nothing is reused or kept.
  Evidence* evidence = nullptr;
  StepListener progress = [](const std::string&) {};
};

}  // namespace warpmark::cache
