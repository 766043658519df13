#pragma once

#include "marking/result/result.hpp"

/// A run's profile in plain words, for every kind of report.
namespace warpmark::report {

/// The launches of one kernel. The longest stands for them.
struct KernelSummary {
  const result::Launch* longest = nullptr;
  const trace::Profile* profile = nullptr;
  uint64_t launches = 0;
  double seconds = 0;
  bool all_alike = true;
};

/// Those that took the most time, in the order of their first launch.
std::vector<KernelSummary> summarize_kernels(const result::RunResult& result, size_t most);
/// "3 × 21 µs"
std::string times_text(const KernelSummary& kernel);

/// "Simulated on a virtual NVIDIA A40"
std::string origin_text(const result::RunResult& result);

const char* id_of(trace::Bound bound);
const char* id_of(trace::Occupancy::Limit limit);
const char* name_of(trace::Bound bound);
/// What bounds the kernel, and its occupancy.
std::string diagnosis_text(const result::RunResult& result, const trace::Profile& profile);

bool wastes_sectors(const trace::Counters& counters);
bool has_conflicts(const trace::Counters& counters);
bool diverges(const trace::Counters& counters);
/// A sentence for each of those that holds.
std::vector<std::string> remarks_on(const trace::Counters& counters);
/// The lines with a remark, the worst first.
std::vector<const trace::LineProfile*> wasteful_lines(const trace::Profile& profile, size_t most);
std::string place_of(const trace::SourceLine& where);

}  // namespace warpmark::report
