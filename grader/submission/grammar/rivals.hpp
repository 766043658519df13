#pragma once

#include "submission/grammar/working.hpp"

namespace warpmark::submission {

/// A figure that could be an answer is the result's rival unless it has a visible part: as the same
/// value, as working, as a figure of another thing, or as a reason. No word for "or" is needed.
bool is_rival(const Figure& other, const Figure& result, const Working& working);

}  // namespace warpmark::submission
