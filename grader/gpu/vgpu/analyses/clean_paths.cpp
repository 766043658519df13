#include "gpu/vgpu/analyses/clean_paths.hpp"

#include <algorithm>
#include <utility>

namespace warpmark::vgpu {
namespace {

/// Addresses that depend on the data never repeat, and must cost little.
constexpr size_t kMostSteps = 8192;
constexpr size_t kMostPatterns = 256;
constexpr uint32_t kMostChildren = 64;

}  // namespace

CleanPaths::Path CleanPaths::extend(Path path, const Step& step, const Pattern& pattern) {
  if (nodes_.size() == kMostSteps || patterns_.size() == kMostPatterns ||
      nodes_[path].children == kMostChildren)
    return kUnknown;
  patterns_.try_emplace(step.pattern_id, pattern);
  const auto longer = static_cast<Path>(nodes_.size());
  ++nodes_[path].children;
  nodes_.push_back({step, path, std::exchange(nodes_[path].first_child, longer)});
  return longer;
}

std::vector<CleanPaths::Step> CleanPaths::steps_of(Path path) const {
  std::vector<Step> steps;
  for (; path != kStart; path = nodes_[path].parent) steps.push_back(nodes_[path].step);
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace warpmark::vgpu
