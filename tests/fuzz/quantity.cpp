#include <algorithm>
#include <cmath>

#include "submission/answers/numbers.hpp"
#include "targets.hpp"

namespace warpmark::fuzz {

/// As a spec's value, and as a cell of a student's data.
bool quantity(std::string_view input) {
  const auto strict = models::parse_quantity(input);
  if (strict) {
    expect(std::isfinite(strict->value), "a quantity is finite");
    expect(!to_string(*strict).empty(), "a quantity can be shown");
  }
  submission::Notation notation;
  notation.learn(input);
  bool understood = strict.has_value();
  for (const bool whole : {false, true}) {
    const auto typed =
        submission::read_value(input, whole ? submission::Notation() : notation, whole);
    if (!typed) continue;
    understood = true;
    expect(!typed->readings.empty(), "a value has a reading");
    expect(std::ranges::all_of(typed->readings, [](double value) { return std::isfinite(value); }),
           "each reading is finite");
    expect(!typed->unit || (std::isfinite(typed->unit->scale) && typed->unit->scale > 0),
           "a unit has a size");
  }
  return understood;
}

}  // namespace warpmark::fuzz
