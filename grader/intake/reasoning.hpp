#pragma once

#include "intake/numbers.hpp"

namespace warpmark::intake {

/// The result in an answer that may show working before it and give reasons after it, as in
/// "W / P = 14 ms, since P = 9.8 TFLOP/s". Where two numbers could be meant, it has no unit, and
/// `unit_text` holds what follows the first.
std::optional<TypedValue> read_result(std::string_view text, const Notation& notation, bool whole,
                                      models::Dimension wanted);

}  // namespace warpmark::intake
