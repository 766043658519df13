#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "marking/benchmark/output/captions.hpp"
#include "models/units.hpp"

namespace warpmark::benchmark {

/// "1,234" is two numbers in the Plain dialect, as in a CSV row, and one number in the others.
enum class Dialect { Plain, ThousandsComma, DecimalComma };

struct PrintedNumber {
  double value = 0;
  /// The true value lies within this distance, given the digits that were printed.
  double precision = 0;
  std::string text;
  std::string line;
  std::optional<models::Unit> unit;
  std::string unit_text;
  /// The candidate labels come nearest first: the words before, the column heading, the line's
  /// start, the words after, and the title. They hold only lower-case letters and digits.
  std::vector<std::string> labels;
  Caption caption;
};

struct PrintedOutput {
  std::vector<PrintedNumber> numbers;
  /// These units of bandwidth appear in headings and keys, not after a number.
  std::vector<std::string> loose_bandwidth_units;
};

PrintedOutput read_output(std::string_view text, Dialect dialect);

}  // namespace warpmark::benchmark
