#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/quantity.hpp"

namespace warpmark::models {

/// A plain list has `items`, and a table has `rows`, which are plain lists.
struct List {
  std::vector<Quantity> items;
  std::vector<List> rows;
};

/// Each line of `working` is one step.
struct WorkedList {
  List value;
  std::string working;
};

using Numbers = std::vector<double>;

List list_of(const Numbers& numbers, Dimension dimension = kNumber);
List table_of(const std::vector<Numbers>& rows, Dimension dimension = kNumber);

/// These throw ModelError for another shape or dimension.
Numbers numbers_of(const List& list, Dimension dimension = kNumber);
std::vector<Numbers> rows_of(const List& table, Dimension dimension = kNumber);
int64_t whole_number(Quantity quantity, int64_t least, int64_t most);

std::string to_string(const List& list, int digits = 5);
/// Returns "0101" for 5 and 4 bits. Throws ModelError unless `number` is a whole number >= 0.
std::string binary_digits(Quantity number, int bits);

}  // namespace warpmark::models
