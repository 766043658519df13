#pragma once

#include "models/functions.hpp"

namespace warpmark::models {

using Operation = std::function<Quantity(Quantity, Quantity)>;

Value entry_by_entry(const Value& a, const Value& b, const Operation& operation);

void add_general_functions(FunctionTable& table);

}  // namespace warpmark::models
