#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace warpmark::submission {

struct Cell {
  std::string text;
};

struct Row {
  int line = 0;
  std::vector<Cell> cells;
};

/// Parses RFC 4180 with any line ends and any ASCII-compatible encoding. Skips empty rows.
std::vector<Row> read_rows(std::string_view bytes, char separator);

/// Returns trimmed NFC text with ordinary spaces, or "" if the row is too short.
std::string text_at(const Row& row, size_t column);
/// A spreadsheet may write 1001 as 1001.0.
std::string without_zero_decimals(const std::string& text);

struct Tables {
  /// Each text is UTF-8 CSV: the whole file, or one sheet of a workbook.
  std::vector<std::string> texts;
  bool are_from_workbook = false;
};
/// Throws UsageError unless the file is CSV or .xlsx of at most 64 MiB.
Tables read_tables(const fs::path& file);

bool is_formula(std::string_view text);
std::string csv_line(std::vector<std::string> cells);

}  // namespace warpmark::submission
