#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "models/list.hpp"
#include "models/machine.hpp"
#include "models/series.hpp"
#include "models/worked.hpp"

namespace warpmark::models {

using Value = std::variant<Quantity, const Machine*, const Series*, List, std::string>;

struct WorkedValue {
  Value value;
  std::string working;
};

using Function = std::function<WorkedValue(const std::vector<Value>&)>;
using FunctionTable = std::map<std::string, Function>;

/// These throw ModelError for any other kind of value.
Quantity as_quantity(const Value& value);
const List& as_list(const Value& value);

std::string describe(const Value& value);
std::string to_string(const Value& value, int digits = 5);

const FunctionTable& functions();

}  // namespace warpmark::models
