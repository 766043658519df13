#pragma once

#include "submission/grammar/working.hpp"

namespace warpmark::submission {

/// Any figure that could be an answer competes with the result, even without an "or", unless it is
/// visibly the same value, working, a figure of something else, or a reason.
bool is_rival(const Figure& other, const Figure& result, const Working& working);

}  // namespace warpmark::submission
