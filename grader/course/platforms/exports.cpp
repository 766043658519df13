#include "course/platforms/exports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "course/intake/remarks.hpp"
#include "course/platforms/recipients.hpp"
#include "support/replace_file.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {
namespace {

std::optional<Recipients> recipients_of(const result::ClassResult& marks, const char* platform,
                                        Written& written) {
  const std::string field = lower(platform);
  if (std::ranges::none_of(marks.students, [&](const result::Student& student) {
        return student.platform.contains(field);
      }))
    return std::nullopt;
  Recipients recipients;
  std::set<std::string> contested;
  std::vector<std::string> unknown;
  std::vector<std::string> undecided;
  for (const result::Student& student : marks.students) {
    const auto known = student.platform.find(field);
    const auto ids = split_words(known == student.platform.end() ? "" : known->second);
    if (ids.empty()) unknown.push_back(student.id);
    if (!ids.empty() && !student.score) undecided.push_back(student.id);
    for (const std::string& id : ids) {
      if (!recipients.emplace(id, &student).second) contested.insert(id);
    }
  }
  for (const std::string& id : contested) recipients.erase(id);
  std::erase_if(recipients, [](const auto& recipient) { return !recipient.second->score; });
  const std::string left_out = fmt::format("Left out of the files for {}", platform);
  intake::remark_on(written.remarks, left_out + " until their marks are decided", undecided);
  intake::remark_on(written.remarks, left_out + ", since their ids there are not known", unknown);
  intake::remark_on(written.remarks, left_out + ", since they have several submissions",
                    {contested.begin(), contested.end()});
  return recipients;
}

}  // namespace

void Export::scale_to(const std::string& maximum, const char* file) {
  const std::string text = replace_all(maximum, ",", ".");
  std::from_chars(text.data(), text.data() + text.size(), sheet_maximum);
  if (sheet_maximum <= 0 || marks.max_score <= 0 || sheet_maximum == marks.max_score) {
    sheet_maximum = 0;
    return;
  }
  written.remarks.push_back(fmt::format("The marks in {} are scaled from {} to its maximum of {}.",
                                        file, marks.max_score, sheet_maximum));
}

std::string Export::grade_text(double score) const {
  const double most = sheet_maximum > 0 ? sheet_maximum : marks.max_score;
  const double scaled = sheet_maximum > 0 ? score * most / marks.max_score : score;
  // Halves round up despite floating-point error, but Moodle drops a grade above the maximum.
  constexpr double kNoise = 1e-7;
  return fmt::format(
      "{:.2f}", std::min(std::round(scaled * 100 + kNoise), std::floor(most * 100 + kNoise)) / 100);
}

void Export::save(const char* file, const std::string& content) {
  replace_file(written.files.emplace_back(out / file), content);
}

Written write_for_platform(const result::ClassResult& marks, const std::optional<fs::path>& roster,
                           const FeedbackPage& page, const fs::path& out) {
  Written written;
  const auto sheet = roster ? std::optional(intake::read_roster(*roster)) : std::nullopt;
  const auto sheet_if = [&](intake::Roster::Kind kind) {
    return sheet && sheet->kind == kind ? &*sheet : nullptr;
  };
  if (const auto recipients = recipients_of(marks, "Moodle", written)) {
    Export job{marks, *recipients, sheet_if(intake::Roster::MoodleWorksheet), out, written};
    write_for_moodle(job, page);
  }
  if (const auto recipients = recipients_of(marks, "Canvas", written)) {
    Export job{marks, *recipients, sheet_if(intake::Roster::CanvasGradebook), out, written};
    write_for_canvas(job);
  }
  return written;
}

}  // namespace warpmark::platforms
