#pragma once

#include "models/functions.hpp"

/// Arithmetic and lists, which belong to no topic.
namespace warpmark::models {

using Operation = std::function<Quantity(Quantity, Quantity)>;

/// Applies the operation to two numbers, or entry by entry where a side is a list or a table.
Value entry_by_entry(const Value& a, const Value& b, const Operation& operation);

void add_general_functions(FunctionTable& table);

}  // namespace warpmark::models
