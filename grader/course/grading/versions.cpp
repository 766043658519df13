#include "course/grading/versions.hpp"

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "course/intake/origin.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Entry;

/// This field lists the hashes of the versions that the entry has replaced, one per line.
constexpr const char* kReplacedWork = "replaced_work";
/// This field holds the time that Moodle's worksheet showed when the files were downloaded.
constexpr const char* kTimeOfFiles = "time_of_files";

constexpr const char* kNewerOnMoodle =
    "Moodle's worksheet has a later change than these files. Download them again.";

void add_line(Entry& entry, const char* name, const std::string& line) {
  if (!line.empty()) entry.fields[name] = trim(field_of(entry, name) + "\n" + line);
}

}  // namespace

void inherit(const Entry& before, const gradebook::Policy& policy, Entry& next) {
  for (const char* name : {kReplacedWork, intake::kOutdatedTimes})
    add_line(next, name, field_of(before, name));
  const std::string time_of_files = field_of(before, kTimeOfFiles);
  if (before.hash == next.hash) {
    add_line(next, kTimeOfFiles, time_of_files);
    return;
  }
  add_line(next, kReplacedWork, before.hash);
  add_line(next, intake::kOutdatedTimes,
           time_of_files.empty() ? before.submitted_local : time_of_files);
  for (const auto instant : {before.submitted_at, gradebook::time_in_policy(policy, before)}) {
    if (instant) add_line(next, intake::kOutdatedTimes, std::to_string(*instant));
  }
}

bool was_replaced(const Entry& given, const Entry& current) {
  return given.hash != current.hash && contains(field_of(current, kReplacedWork), given.hash);
}

bool came_before(const Entry& given, const Entry& current) {
  if (given.hash == current.hash) return false;
  if (intake::has_time_from_platform(given) && intake::has_time_from_platform(current))
    return given.submitted_at < current.submitted_at;
  return intake::is_punctual_on_platform(given) && intake::is_late_on_platform(current);
}

void compare_with_worksheet(Entry& entry, bool is_new) {
  std::erase(entry.doubts, kNewerOnMoodle);
  entry.fields.erase(intake::kHasNewerVersion);
  const std::string& time = entry.submitted_local;
  if (!entry.fields.contains(intake::kMoodleFolder) || time.empty() ||
      contains(field_of(entry, intake::kOutdatedTimes), time))
    return;
  if (is_new || !entry.fields.contains(kTimeOfFiles)) entry.fields[kTimeOfFiles] = time;
  // A spreadsheet drops the seconds, so only the minutes are compared.
  constexpr size_t kUpToMinutes = std::string_view("2026-03-02 09:15").size();
  if (time.substr(0, kUpToMinutes) <= entry.fields.at(kTimeOfFiles).substr(0, kUpToMinutes)) return;
  entry.doubts.emplace_back(kNewerOnMoodle);
  entry.fields[intake::kHasNewerVersion] = "yes";
}

}  // namespace warpmark::grading
