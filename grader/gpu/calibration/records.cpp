#include "gpu/calibration/records.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/units.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::calibration {
namespace {

constexpr const char* kRemedy = "Record the file anew with `warpmark calibrate --raw FILE`.";

}  // namespace

CalibrationRecords::CalibrationRecords(const std::string& text, std::string origin)
    : origin_(std::move(origin)) {
  int number = 0;
  for (const std::string& line : split(printable(decode_text(text), SIZE_MAX), '\n')) {
    ++number;
    const std::string name = line.substr(0, line.find(' '));
    lines_[name].push_back({number, std::string(trim(line.substr(name.size())))});
  }
  if (this->text("calibration") != "1") {
    throw UsageError(fmt::format(
        "{}: this release reads measurements of format 1 only. Update warpmark.", origin_));
  }
}

const std::vector<CalibrationRecords::Line>& CalibrationRecords::lines_of(
    const std::string& name) const {
  if (!has(name)) fail(fmt::format("has no line '{}'", name));
  return lines_.at(name);
}

const std::string& CalibrationRecords::text(const std::string& name) const {
  return lines_of(name).front().text;
}

std::vector<CalibrationRecords::Row> CalibrationRecords::rows(const std::string& name,
                                                              size_t width) const {
  std::vector<Row> rows;
  for (const Line& line : lines_of(name)) {
    Row& row = rows.emplace_back();
    for (const std::string& word : split_words(line.text)) {
      const auto number = models::parse_quantity(word);
      row.push_back(number && number->dimension == models::kNumber ? number->value : 0);
    }
    if (row.size() != width || std::ranges::min(row) <= 0) {
      throw UsageError(fmt::format("{}:{}: '{}' needs {}. {}", origin_, line.number, name,
                                   counted(width, "positive number"), kRemedy));
    }
  }
  return rows;
}

CalibrationRecords::Row CalibrationRecords::fastest(const std::string& name, size_t width) const {
  return std::ranges::min(rows(name, width), {}, [](const Row& row) { return row.back(); });
}

void CalibrationRecords::fail(const std::string& problem) const {
  throw UsageError(fmt::format("{}: {}. {}", origin_, problem, kRemedy));
}

}  // namespace warpmark::calibration
