#include "intake/csv.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

using Cells = std::vector<std::string>;

Cells split_cells(std::string_view line, char separator) {
  if (separator == ' ') {
    Cells cells;
    // "kernel [GB/s]" is one name.
    for (const std::string& word : split_words(line)) {
      if (!cells.empty() && contains("[(", word.substr(0, 1))) {
        cells.back().append(" ").append(word);
      } else {
        cells.push_back(word);
      }
    }
    return cells;
  }
  Cells cells(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell = trim(cell);
  return cells;
}

bool holds_a_value(const std::string& cell) {
  const auto value = read_value(cell, {}, false);
  return value && (value->unit || value->unit_text.empty()) && !contains(cell, "=");
}

bool is_data(const Cells& cells) { return std::ranges::count_if(cells, holds_a_value) >= 2; }

/// The one that makes the most lines data. A comma may be a decimal mark, so others win a tie.
char find_separator(const Cells& lines) {
  const auto data_lines = [&](char separator) {
    return std::ranges::count_if(
        lines, [&](const std::string& line) { return is_data(split_cells(line, separator)); });
  };
  return std::ranges::max(std::string_view(";\t|, "), {}, data_lines);
}

}  // namespace

Csv read_csv(std::string_view bytes) {
  const Cells lines = split(decode_text(bytes), '\n');
  const char separator = find_separator(lines);
  Csv csv;
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool is_comment = trim(lines[i]).starts_with('#');
    const Cells cells = split_cells(is_comment ? trim(lines[i]).substr(1) : lines[i], separator);
    const auto filled = std::ranges::count_if(cells, [](const std::string& cell) {
      return cell.find_first_not_of("-=:+ ") != std::string::npos;
    });
    // Under the heading, one number is enough: the other cell may hold "inf" or nothing.
    const bool is_first_row = is_data(cells) || (cells.size() == csv.header.size() &&
                                                 std::ranges::any_of(cells, holds_a_value));
    if (!is_comment && filled > 0 && (!csv.rows.empty() || is_first_row)) {
      csv.rows.push_back({static_cast<int>(i + 1), cells});
      for (const std::string& cell : cells) csv.notation.learn(cell);
    } else if (csv.rows.empty() && filled >= 2 &&
               !(is_comment && !csv.header.empty() && cells.size() != csv.header.size())) {
      csv.header = cells;
    }
  }
  return csv;
}

}  // namespace warpmark::intake
