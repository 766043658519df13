#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpmark::calibration {

/// Parses the output of reference/calibration: each line has a name, then text or positive numbers.
/// A name may repeat. Missing or malformed lines throw UsageError.
class CalibrationRecords {
 public:
  using Row = std::vector<double>;

  CalibrationRecords(const std::string& text, std::string origin);

  bool has(const std::string& name) const { return lines_.contains(name); }
  const std::string& text(const std::string& name) const;
  double number(const std::string& name) const { return rows(name, 1).front().front(); }
  /// Returns at least one row, each with `width` numbers.
  std::vector<Row> rows(const std::string& name, size_t width) const;
  /// Returns the row with the least time (its last number), since noise only adds time.
  Row fastest(const std::string& name, size_t width) const;

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  struct Line {
    int number = 0;
    std::string text;
  };

  const std::vector<Line>& lines_of(const std::string& name) const;

  std::string origin_;
  std::map<std::string, std::vector<Line>> lines_;
};

}  // namespace warpmark::calibration
