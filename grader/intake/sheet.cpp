#include "intake/sheet.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

Cell read_cell(std::string_view bytes, size_t begin, char separator) {
  std::string text;
  size_t at = std::min(bytes.find_first_not_of(' ', begin), bytes.size());
  if (at < bytes.size() && bytes[at] == '"') {
    for (++at; at < bytes.size(); ++at) {
      if (bytes[at] == '"' && bytes.substr(++at, 1) != "\"") break;
      text += bytes[at];
    }
  }
  const size_t end =
      std::min(bytes.find_first_of(std::string{separator, '\r', '\n'}, at), bytes.size());
  return {std::string(trim(text.append(bytes.substr(at, end - at)))), begin, end};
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
      const Cell& cell = row.cells.emplace_back(read_cell(bytes, at, separator));
      line += static_cast<int>(std::ranges::count(bytes.substr(at, cell.end - at), '\n'));
      at = cell.end + 1;
    } while (at <= bytes.size() && bytes[at - 1] == separator);
    if (bytes.substr(at - 1, 2) == "\r\n") ++at;
    if (std::ranges::any_of(row.cells, [](const Cell& cell) { return !cell.text.empty(); }))
      rows.push_back(std::move(row));
  }
  return rows;
}

std::string csv_line(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    cell = printable(cell, 1 << 14);
    if (!trim(cell).empty() && contains("=+-@", trim(cell).substr(0, 1))) cell.insert(0, "'");
    // Some spreadsheets split at semicolons and tabs too.
    if (cell.find_first_of(",;\t\n\"") != std::string::npos)
      cell = '"' + replace_all(cell, "\"", "\"\"") + '"';
  }
  return join(cells, ",") + "\n";
}

}  // namespace warpmark::intake
