#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "submission/answers/numbers.hpp"

namespace warpmark::submission {

/// A table of measurements as programs and spreadsheets save it.
struct Csv {
  struct Row {
    int line = 0;
    std::vector<std::string> cells;
  };
  /// The last line of names above the data; empty if there is none.
  std::vector<std::string> header;
  /// From the first line of numbers on, without blank lines and comments.
  std::vector<Row> rows;
  Notation notation;

  /// Whether it has several like rows of numbers, as prose and the log of one run have not.
  bool is_table() const;
  /// The rows, parted at each further line of names; empty if there is none, or very many.
  std::vector<Csv> stacked_tables() const;
};

/// Finds the encoding and the separator (comma, semicolon, tab, bar or blanks) by itself.
Csv read_csv(std::string_view bytes);

}  // namespace warpmark::submission
