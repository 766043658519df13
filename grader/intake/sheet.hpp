#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpmark::intake {

struct Cell {
  /// Without quotes and the blanks around it, in the file's encoding.
  std::string text;
  /// Where its bytes lie in the file, so that one cell can be replaced.
  size_t begin = 0;
  size_t end = 0;
};

struct Row {
  int line = 0;
  std::vector<Cell> cells;
};

/// CSV as in RFC 4180, with any line ends, in any encoding that extends ASCII. Rows of empty
/// cells are left out.
std::vector<Row> read_rows(std::string_view bytes, char separator);

/// One line of CSV. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_line(std::vector<std::string> cells);

}  // namespace warpmark::intake
