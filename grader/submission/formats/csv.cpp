#include "submission/formats/csv.hpp"

#include <algorithm>
#include <map>

#include "submission/formats/sheet.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

using Cells = std::vector<std::string>;

Cells split_cells(std::string_view line, char separator) {
  if (separator == ' ') {
    Cells cells;
    for (const std::string& word : split_words(line)) {
      if (!cells.empty() && contains("[(", word.substr(0, 1))) {
        cells.back().append(" ").append(word);
      } else {
        cells.push_back(word);
      }
    }
    return cells;
  }
  Cells cells;
  for (Row& row : read_rows(line, separator)) {
    for (Cell& cell : row.cells) cells.push_back(std::move(cell.text));
  }
  return cells;
}

bool holds_a_value(const std::string& cell) {
  const auto value = read_value(cell, {}, false);
  return value && (value->unit || value->unit_text.empty()) && !contains(cell, "=");
}

bool is_data(const Cells& cells) {
  // This cheap test comes first, since most lines tried are not data and parsing is slow.
  const auto may_hold_one = [](const std::string& cell) {
    return std::ranges::any_of(cell, [](char c) { return is_digit(c) || (c & 0x80) != 0; });
  };
  return std::ranges::count_if(cells, may_hold_one) >= 2 &&
         std::ranges::count_if(cells, holds_a_value) >= 2;
}

/// A comma may be a decimal mark, so semicolon, tab and bar win a tie with it.
char find_separator(const Cells& lines) {
  constexpr size_t kSampledLines = 200;
  std::vector<std::string_view> sample;
  std::ranges::copy_if(lines, std::back_inserter(sample),
                       [](const std::string& line) { return std::ranges::any_of(line, is_digit); });
  const auto data_lines = [&](char separator) {
    size_t count = 0;
    for (size_t i = 0; i < sample.size(); i += 1 + sample.size() / kSampledLines)
      count += is_data(split_cells(sample[i], separator)) ? 1 : 0;
    return count;
  };
  return std::ranges::max(std::string_view(";\t|, "), {}, data_lines);
}

}  // namespace

std::vector<Csv> Csv::stacked_tables() const {
  constexpr size_t kMostTables = 16;
  const auto is_name = [](const std::string& cell) { return !cell.empty() && !is_digit(cell[0]); };
  const auto is_heading = [&](const Row& row) {
    return std::ranges::count_if(row.cells, is_name) >= 2 &&
           std::ranges::none_of(row.cells, holds_a_value);
  };
  if (std::ranges::none_of(rows, is_heading)) return {};
  std::vector<Csv> tables{{header, {}, notation}};
  for (const Row& row : rows) {
    if (is_heading(row)) {
      if (tables.size() == kMostTables) return {};
      tables.push_back({row.cells, {}, notation});
    } else if (!tables.back().rows.empty() || is_data(row.cells)) {
      tables.back().rows.push_back(row);
    }
  }
  return tables;
}

bool Csv::is_table() const {
  constexpr int kLeastRows = 5;
  std::map<size_t, int> rows_of_width;
  return std::ranges::any_of(rows, [&](const Row& row) {
    return is_data(row.cells) && ++rows_of_width[row.cells.size()] == kLeastRows;
  });
}

Csv read_csv(std::string_view bytes) {
  const Cells lines = split(decode_text(bytes), '\n');
  const char separator = find_separator(lines);
  Csv csv;
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool is_comment = trim(lines[i]).starts_with('#');
    Cells cells = split_cells(is_comment ? trim(lines[i]).substr(1) : lines[i], separator);
    const auto filled = std::ranges::count_if(cells, [](const std::string& cell) {
      return cell.find_first_not_of("-=:+` ") != std::string::npos;
    });
    // Below the header one number is enough, since the other cell may be "inf" or empty.
    const bool is_row =
        !csv.rows.empty() || is_data(cells) ||
        (cells.size() == csv.header.size() && std::ranges::any_of(cells, holds_a_value));
    if (!is_comment && filled > 0 && is_row) {
      for (const std::string& cell : cells) {
        if (cell.find_first_of(".,") != std::string::npos) csv.notation.learn(cell);
      }
      csv.rows.push_back({static_cast<int>(i + 1), std::move(cells)});
    } else if (csv.rows.empty() && filled >= 2 &&
               !(is_comment && !csv.header.empty() && cells.size() != csv.header.size())) {
      csv.header = cells;
    }
  }
  return csv;
}

}  // namespace warpmark::submission
