#pragma once

#include "gpu/card/recording.hpp"

namespace warpmark::card {

/// The first figure that neither the wall clock nor the card allows, in words; empty if none.
std::string first_impossibility(const Recording& recording, const Card& card);

}  // namespace warpmark::card
