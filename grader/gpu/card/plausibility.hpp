#pragma once

#include "gpu/card/recording.hpp"

namespace warpmark::card {

/// Describes the first figure that exceeds the wall clock or the card's peaks, or returns "".
std::string first_impossibility(const Recording& recording, const Card& card);

}  // namespace warpmark::card
