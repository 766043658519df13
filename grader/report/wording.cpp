#include "report/wording.hpp"

#include <fmt/format.h>

namespace warpmark::report {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

Rows filled(Rows rows) {
  std::erase_if(rows, [](const auto& row) { return row.second.empty(); });
  return rows;
}

}  // namespace

std::string place_of(const result::Finding& finding) {
  return finding.line > 0 ? fmt::format("{}:{}", finding.file, finding.line) : finding.file;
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

std::string time_text(double seconds) {
  if (seconds >= 0.9995 || seconds == 0) return fmt::format("{:.3g} s", seconds);
  return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", seconds * 1e3)
                              : fmt::format("{:.3g} µs", seconds * 1e6);
}

}  // namespace warpmark::report
