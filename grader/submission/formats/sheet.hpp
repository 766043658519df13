#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace warpmark::submission {

struct Cell {
  /// Without quotes and the blanks around it.
  std::string text;
};

struct Row {
  int line = 0;
  std::vector<Cell> cells;
};

/// CSV as in RFC 4180, with any line ends, in any encoding that extends ASCII. Rows of empty
/// cells are left out.
std::vector<Row> read_rows(std::string_view bytes, char separator);

/// Composed, and without odd blanks; empty where the row is too short.
std::string text_at(const Row& row, size_t column);
/// A spreadsheet may write 1001 as 1001.0.
std::string without_zero_decimals(const std::string& text);

struct Tables {
  /// As UTF-8: the text of a CSV file, or each sheet of a workbook.
  std::vector<std::string> texts;
  bool are_from_workbook = false;
};
/// Throws UsageError for a file that is neither, or is larger than 64 MiB.
Tables read_tables(const fs::path& file);

/// Whether a spreadsheet would compute it.
bool is_formula(std::string_view text);
/// One line of CSV. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_line(std::vector<std::string> cells);

}  // namespace warpmark::submission
