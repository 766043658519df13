#include "models/list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace warpmark::models {

List list_of(const Numbers& numbers, Dimension dimension) {
  List list;
  for (const double number : numbers) list.items.push_back({number, dimension});
  return list;
}

List table_of(const std::vector<Numbers>& rows, Dimension dimension) {
  List table;
  for (const Numbers& row : rows) table.rows.push_back(list_of(row, dimension));
  return table;
}

Numbers numbers_of(const List& list, Dimension dimension) {
  if (!list.rows.empty()) throw ModelError("a plain list is needed here, not a table");
  Numbers numbers;
  for (const Quantity item : list.items) numbers.push_back(value_as(item, dimension));
  return numbers;
}

std::vector<Numbers> rows_of(const List& table, Dimension dimension) {
  if (!table.items.empty()) throw ModelError("a table, which is a list of lists, is needed here");
  std::vector<Numbers> rows;
  rows.reserve(table.rows.size());
  for (const List& row : table.rows) rows.push_back(numbers_of(row, dimension));
  return rows;
}

int64_t whole_number(Quantity quantity, int64_t least, int64_t most) {
  const double value = value_as(quantity, kNumber);
  const double nearest = std::round(value);
  if (!(std::abs(value - nearest) < 1e-9) || nearest < static_cast<double>(least) ||
      nearest > static_cast<double>(most)) {
    throw ModelError(fmt::format("a whole number from {} to {} is needed here, not {}", least, most,
                                 format_number(value, 10)));
  }
  return static_cast<int64_t>(nearest);
}

std::string to_string(const List& list, int digits) {
  std::vector<std::string> parts;
  parts.reserve(list.items.size() + list.rows.size());
  for (const Quantity item : list.items) parts.push_back(to_string(item, digits));
  for (const List& row : list.rows) parts.push_back(to_string(row, digits));
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string binary_digits(Quantity number, int bits) {
  return fmt::format("{:0{}b}", whole_number(number, 0, int64_t{1} << 53), bits);
}

}  // namespace warpmark::models
