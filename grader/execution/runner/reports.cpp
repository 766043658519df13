#include "execution/runner/reports.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "execution/builder/mishaps.hpp"
#include "support/text.hpp"

namespace warpmark::runner {
namespace {

constexpr size_t kMostAddresses = 2000;

std::vector<uint64_t> hexadecimal_numbers(const std::string& text) {
  std::vector<uint64_t> numbers;
  for (const std::string& word : split_words(text))
    numbers.push_back(std::strtoull(word.c_str(), nullptr, 16));
  return numbers;
}

/// Parses the report that execution/harness/crash_lines.cpp writes.
void add_crash(const std::string& report, trace::Trace& trace) {
  const std::vector<uint64_t> numbers = hexadecimal_numbers(report.substr(0, 4096));
  if (numbers.empty()) return;
  trace.crash = {static_cast<int>(numbers.front()), static_cast<int>(trace.stacks.size())};
  trace.stacks.push_back({{numbers.begin() + 1, numbers.end()}});
}

/// Parses the report of <warpmark/measured.hpp>. The sections of several processes may overlap.
std::vector<trace::Section> sections_in(const std::string& report) {
  std::istringstream lines(report);
  std::multimap<double, char> marks;
  char mark = 0;
  for (double time = 0; lines >> mark >> time;) marks.emplace(time, mark);
  std::vector<trace::Section> sections;
  int open = 0;
  double start = 0;
  for (const auto& [time, bracket] : marks) {
    if (bracket == '(' && open++ == 0) start = time;
    if (bracket != ')' || open == 0) continue;
    if (--open == 0) sections.push_back({start, time});
  }
  return sections;
}

}  // namespace

void ReportFolder::offer_to(sandbox::Job& job) const {
  job.mounts.push_back({folder_.path(), kInside, true});
  job.environment["WARPMARK_REPORTS"] = kInside;
  outlet_.offer_to(job);
}

void ReportFolder::collect(evidence::Run& run) const {
  builder::expect_room();
  size_t room = outlet_.close(run);
  for (const fs::path& name : regular_files(folder_.path())) {
    const fs::path file = folder_.path() / name;
    if (run.reports.contains(name) || access(file.c_str(), R_OK) != 0) continue;
    run.lacks_reports |= fs::file_size(file) > room || run.reports.size() == kMostReports;
    if (run.reports.size() == kMostReports) break;
    room -= (run.reports[name] = read_file(file, room)).size();
  }
  std::set<uint64_t> addresses;
  for (const auto& [name, bytes] : run.reports) {
    if (name == "crash" && !run.outcome.succeeded() && run.trace.crash.signal == 0)
      add_crash(bytes, run.trace);
    if (name == "sections" && run.wall_seconds > 0) run.trace.sections = sections_in(bytes);
    if (!name.starts_with("addresses")) continue;
    for (const uint64_t address : hexadecimal_numbers(bytes)) {
      if (addresses.size() < kMostAddresses && addresses.insert(address).second)
        run.trace.stacks.push_back({{address}});
    }
  }
}

}  // namespace warpmark::runner
