#include "marking/report/wording.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "support/text.hpp"

namespace warpmark::report {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

Rows filled(Rows rows) {
  std::erase_if(rows, [](const auto& row) { return row.second.empty(); });
  return rows;
}

std::string box_text(const std::array<uint32_t, 3>& box) {
  if (box[2] > 1) return fmt::format("({}, {}, {})", box[0], box[1], box[2]);
  return box[1] > 1 ? fmt::format("({}, {})", box[0], box[1]) : std::to_string(box[0]);
}

}  // namespace

std::string place_of(const result::Finding& finding) {
  return finding.line > 0 ? fmt::format("{}:{}", finding.file, finding.line) : finding.file;
}

Rows places_of(const result::Finding& finding) {
  Rows places;
  if (!finding.file.empty()) places.emplace_back(place_of(finding), finding.source);
  const std::string other =
      place_of(result::Finding{.file = finding.other_file, .line = finding.other_line});
  if (!other.empty() && other != place_of(finding))
    places.emplace_back(other, finding.other_source);
  return places;
}

Rows evidence_of(const result::Finding& finding) {
  return filled(
      {{"expected", finding.expected}, {"observed", finding.observed}, {"hint", finding.hint}});
}

Rows commands_of(const result::Finding& finding) {
  return filled({{"run it", finding.run}, {"check it", finding.reproduce}});
}

std::string note_text(const result::Finding& note) {
  return note.follows_from.empty()
             ? note.message
             : fmt::format("{} This may follow from {}, and costs nothing more.", note.message,
                           note.follows_from);
}

std::string score_text(double score, double max_score, double pending) {
  return fmt::format("{:g} / {:g}{}", score, max_score,
                     pending > 0 ? fmt::format(" ({:g} undecided)", pending) : "");
}

std::string self_check_text(const std::vector<result::Part>& parts) {
  size_t count = 0;
  bool all_ran = true;
  for (const result::Part& part : parts) {
    for (const auto* list : {&part.findings, &part.reviews}) {
      count +=
          list->size() - std::ranges::count(*list, "needs-right-result", &result::Finding::code);
    }
    all_ran = all_ran && part.not_run.empty();
  }
  if (count > 0) return fmt::format("{} to mend", count);
  return all_ran ? "nothing to mend" : "not run";
}

std::string verdict_text(const result::RunResult& result) {
  if (!result.not_run.empty()) return "not run";
  return result.findings.empty() ? "no finding" : counted(result.findings.size(), "finding");
}

std::string time_text(double seconds) {
  if (seconds >= 0.9995 || seconds == 0) return fmt::format("{:.3g} s", seconds);
  return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", seconds * 1e3)
                              : fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string launch_text(const result::Launch& launch) {
  if (launch.is_routine) return launch.kernel;
  return fmt::format("{}<<<{}, {}>>>", launch.kernel, box_text(launch.grid),
                     box_text(launch.block));
}

}  // namespace warpmark::report
