#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpmark::calibration {

/// What the microbenchmarks of reference/calibration print: on each line a name, and then text or
/// positive numbers. A name may come more than once. Whatever is amiss is a UsageError.
class CalibrationRecords {
 public:
  using Row = std::vector<double>;

  /// `origin` names the text in messages.
  CalibrationRecords(const std::string& text, std::string origin);

  bool has(const std::string& name) const { return lines_.contains(name); }
  const std::string& text(const std::string& name) const;
  double number(const std::string& name) const { return rows(name, 1).front().front(); }
  /// At least one, of so many numbers each.
  std::vector<Row> rows(const std::string& name, size_t width) const;
  /// The row whose last number, a time, is least: other work on the host only ever adds to it.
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
