#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "models/machine.hpp"
#include "models/series.hpp"
#include "models/worked.hpp"

namespace warpmark::models {

using Value = std::variant<Quantity, const Machine*, const Series*>;
using Function = std::function<Worked(const std::vector<Value>&)>;

/// Throws a ModelError for a machine or a series.
Quantity as_quantity(const Value& value);

/// The functions that a spec's expressions may call, by name.
const std::map<std::string, Function>& functions();

}  // namespace warpmark::models
