#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "submission/answers/numbers.hpp"

namespace warpmark::submission {

struct Csv {
  struct Row {
    int line = 0;
    std::vector<std::string> cells;
  };
  /// The header is the last line of names above the data, or empty.
  std::vector<std::string> header;
  /// Rows start at the first line of numbers, and omit blank lines and comments.
  std::vector<Row> rows;
  Notation notation;

  /// A table has several numeric rows of equal width, unlike prose or the log of one run.
  bool is_table() const;
  /// Splits the rows at each further header. Returns nothing if there is none, or too many.
  std::vector<Csv> stacked_tables() const;
};

/// Detects the encoding and the separator (comma, semicolon, tab, bar or spaces).
Csv read_csv(std::string_view bytes);

}  // namespace warpmark::submission
