#include "gpu/trace/trace.hpp"

#include <algorithm>

namespace warpmark::trace {

int Trace::allocation_at(uint64_t address) const {
  const auto found =
      std::ranges::find_if(allocations, [&](const Allocation& a) { return a.holds(address); });
  return found == allocations.end() ? -1 : static_cast<int>(found - allocations.begin());
}

SourceLine Trace::line_of(const Call& call) const {
  const auto& lines = stacks.at(call.stack).lines;
  return lines.empty() ? SourceLine{} : lines.front();
}

SourceLine Trace::line_apart_from(const Call& call, const Call& other) const {
  const auto& own = stacks.at(call.stack).lines;
  const auto& others = stacks.at(other.stack).lines;
  const auto [parting, other_parting] =
      std::mismatch(own.rbegin(), own.rend(), others.rbegin(), others.rend());
  if (parting == own.rend()) return line_of(call);
  // Both calls come from one line, and the remaining frames are inside a helper.
  return other_parting == others.rend() && parting != own.rbegin() ? *std::prev(parting) : *parting;
}

}  // namespace warpmark::trace
