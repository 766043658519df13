#include "submission/links.hpp"

#include <list>

namespace warpmark::submission {

fs::path link_target(const fs::path& link) {
  std::error_code error;
  const fs::path folder = fs::canonical(link.parent_path(), error);
  const fs::path stored = fs::read_symlink(link, error);
  const fs::path end = fs::weakly_canonical(folder / stored, error);
  return error ? stored : end.lexically_relative(folder);
}

Destination destination_of(const fs::path& path, const Links& links) {
  constexpr int kMostHops = 8;
  std::list<fs::path> steps(path.begin(), path.end());
  fs::path reached;
  for (int hops = 0; !steps.empty();) {
    const fs::path step = std::move(steps.front());
    steps.pop_front();
    if (step.is_absolute() || (step == ".." && reached.empty())) return {Destination::Outside};
    if (step.empty() || step == ".") continue;
    reached = step == ".." ? reached.parent_path() : reached / step;
    const auto link = links.find(reached);
    if (link == links.end()) continue;
    if (++hops > kMostHops) return {Destination::Loop};
    steps.insert(steps.begin(), link->second.begin(), link->second.end());
    reached = reached.parent_path();
  }
  return {Destination::Within, reached};
}

}  // namespace warpmark::submission
