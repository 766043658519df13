#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "marking/benchmark/output/captions.hpp"
#include "models/units.hpp"

/// The numbers in a program's output, each with the words around it.
namespace warpmark::benchmark {

/// "1,234" is two numbers in a CSV row, and one in the other two.
enum class Dialect { Plain, ThousandsComma, DecimalComma };

struct PrintedNumber {
  double value = 0;
  /// How far the true value may lie from it, given the digits that were printed.
  double precision = 0;
  std::string text;
  std::string line;
  /// The unit that follows it directly.
  std::optional<models::Unit> unit;
  std::string unit_text;
  /// What may name it, nearest first: the words before it, its column's heading, the start of its
  /// line, the words after it, and the title above. Letters and digits only, in lower case.
  std::vector<std::string> labels;
  Caption caption;
};

struct PrintedOutput {
  std::vector<PrintedNumber> numbers;
  /// Units of bandwidth that stand in headings and keys, and not after a number.
  std::vector<std::string> loose_bandwidth_units;
};

PrintedOutput read_output(std::string_view text, Dialect dialect);

}  // namespace warpmark::benchmark
