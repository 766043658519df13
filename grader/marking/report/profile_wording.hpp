#pragma once

#include "marking/result/result.hpp"

namespace warpmark::report {

/// A summary covers all launches of one kernel, and shows the profile of the longest.
struct KernelSummary {
  const result::Launch* longest = nullptr;
  const trace::Profile* profile = nullptr;
  uint64_t launches = 0;
  double seconds = 0;
  bool all_alike = true;
};

/// Returns the `most` kernels that took longest, in the order of their first launch.
std::vector<KernelSummary> summarize_kernels(const result::RunResult& result, size_t most);
std::string range_text(const result::NamedRange& range);
/// Describes a call of a library, which has a time but no instructions.
std::string routine_text(const trace::Profile& profile);
std::string times_text(const KernelSummary& kernel);

std::string origin_text(const result::RunResult& result);

const char* id_of(trace::Bound bound);
const char* id_of(trace::Occupancy::Limit limit);
const char* name_of(trace::Bound bound);
std::string diagnosis_text(const result::RunResult& result, const trace::Profile& profile);

bool wastes_sectors(const trace::Counters& counters);
bool has_conflicts(const trace::Counters& counters);
bool diverges(const trace::Counters& counters);
std::vector<std::string> remarks_on(const trace::Counters& counters);
/// Returns the lines that have a remark, the worst first.
std::vector<const trace::LineProfile*> wasteful_lines(const trace::Profile& profile, size_t most);
std::string place_of(const trace::SourceLine& where);

}  // namespace warpmark::report
