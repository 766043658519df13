#include "course/workers/needs.hpp"

#include <algorithm>

#include "sandbox/sandbox.hpp"

namespace warpmark::workers {

Needs::Needs(const Batch& batch) {
  for (const spec::Part* part : batch.assignment.chosen_parts(batch.options.parts)) {
    if (!part->program) continue;
    runs_programs = true;
    if (batch.options.quick) continue;
    for (const spec::Case& test_case : part->program->cases)
      largest = std::max(largest, for_large_case(test_case.needs_memory));
  }
  ordinary = runs_programs ? kGiB : 128 * kMiB;
}

bool MemoryLedger::fits(uint64_t bytes) const {
  for (const auto& [worker, held] : held_) bytes += held;
  return held_.empty() || bytes <= capacity_;
}

bool MemoryLedger::has_room() const {
  // While a large case runs, the waiting claims lose nothing if small work starts.
  const bool large_case_runs =
      std::ranges::any_of(held_, [&](const auto& entry) { return entry.second > ordinary_; });
  return fits(ordinary_) && (waiting_.empty() || large_case_runs);
}

void MemoryLedger::claim(size_t worker, uint64_t bytes) {
  held_.erase(worker);
  waiting_.emplace_back(worker, bytes);
}

std::optional<size_t> MemoryLedger::next_to_go() {
  if (waiting_.empty() || !fits(waiting_.front().second)) return std::nullopt;
  const auto [worker, bytes] = waiting_.front();
  waiting_.erase(waiting_.begin());
  held_[worker] = bytes;
  return worker;
}

void MemoryLedger::end(size_t worker) {
  held_.erase(worker);
  std::erase_if(waiting_, [&](const auto& claim) { return claim.first == worker; });
}

}  // namespace warpmark::workers
