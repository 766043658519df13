#include "execution/evidence/run.hpp"

#include <algorithm>

namespace warpmark::evidence {

trace::SourceLine Run::line_at(uint64_t offset) const {
  const auto found = std::ranges::find(trace.stacks, std::vector{offset}, &trace::Stack::addresses);
  return found == trace.stacks.end() || found->lines.empty() ? trace::SourceLine{}
                                                             : found->lines.front();
}

}  // namespace warpmark::evidence
