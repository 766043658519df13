#include "submission/formats/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "submission/formats/archive.hpp"
#include "submission/formats/workbook.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

Cell read_cell(std::string_view bytes, size_t& at, char separator) {
  std::string text;
  at = std::min(bytes.find_first_not_of(' ', at), bytes.size());
  if (at < bytes.size() && bytes[at] == '"') {
    for (++at; at < bytes.size(); ++at) {
      if (bytes[at] == '"' && bytes.substr(++at, 1) != "\"") break;
      text += bytes[at];
    }
  }
  const size_t end =
      std::min(bytes.find_first_of(std::string{separator, '\r', '\n'}, at), bytes.size());
  text.append(bytes.substr(at, end - at));
  at = end;
  return {std::string(trim(text))};
}

std::string other_format_of(std::string_view bytes) {
  if (bytes.starts_with("\xD0\xCF")) return "an .xls file, or a workbook with a password";
  if (bytes.starts_with("%PDF")) return "a PDF";
  if (!bytes.starts_with("PK\3\4")) return "";
  return contains(bytes.substr(0, 200), "opendocument") ? "an OpenDocument file"
                                                        : "an archive, but no .xlsx workbook";
}

}  // namespace

std::vector<Row> read_rows(std::string_view bytes, char separator) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  std::vector<Row> rows;
  int line = 1;
  for (size_t at = bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
       at < bytes.size();) {
    Row row{line++};
    do {
      const size_t begin = at;
      row.cells.push_back(read_cell(bytes, at, separator));
      line += static_cast<int>(std::ranges::count(bytes.substr(begin, at - begin), '\n'));
      ++at;
    } while (at <= bytes.size() && bytes[at - 1] == separator);
    if (bytes.substr(at - 1, 2) == "\r\n") ++at;
    if (std::ranges::any_of(row.cells, [](const Cell& cell) { return !cell.text.empty(); }))
      rows.push_back(std::move(row));
  }
  return rows;
}

std::string text_at(const Row& row, size_t column) {
  if (column >= row.cells.size()) return "";
  std::string text = composed(row.cells[column].text, "UTF-8");
  for (const char* blank : {"\u00A0", "\u202F"}) text = replace_all(std::move(text), blank, " ");
  return std::string(trim(replace_all(std::move(text), "\u200B", "")));
}

std::string without_zero_decimals(const std::string& text) {
  const size_t point = leading_digits(text);
  const bool has_zeros = point > 0 && point + 1 < text.size() && text[point] == '.' &&
                         text.find_last_not_of('0') == point;
  return has_zeros ? text.substr(0, point) : text;
}

Tables read_tables(const fs::path& file) {
  constexpr size_t kMostTableBytes = 64 << 20;
  const auto refusal = [&](const std::string& problem) {
    return UsageError(fmt::format("{}: {}", file.string(), problem));
  };
  if (fs::is_directory(file)) throw refusal("is a folder. Name a CSV or .xlsx file.");
  const std::string bytes = read_file(file, kMostTableBytes + 1);
  if (bytes.size() > kMostTableBytes)
    throw refusal("is larger than 64 MiB. Give one class's rows.");
  try {
    if (is_workbook(bytes)) return {workbook_sheets(bytes), true};
  } catch (const Damaged& damage) {
    throw refusal(fmt::format("cannot be read: {}. Save the sheet as CSV.", damage.what()));
  }
  if (const std::string format = other_format_of(bytes); !format.empty())
    throw refusal(fmt::format("is {}. Save the sheet as CSV or .xlsx.", format));
  return {{decode_text(bytes)}};
}

bool is_formula(std::string_view text) {
  return !trim(text).empty() && contains("=+-@", trim(text).substr(0, 1));
}

std::string csv_line(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    cell = printable(cell, 1 << 14);
    if (is_formula(cell)) cell.insert(0, "'");
    // Some spreadsheets split at semicolons and tabs too.
    if (cell.find_first_of(",;\t\n\"") != std::string::npos)
      cell = '"' + replace_all(cell, "\"", "\"\"") + '"';
  }
  return join(cells, ",") + "\n";
}

}  // namespace warpmark::submission
