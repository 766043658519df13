#pragma once

#include <string_view>

#include "intake/class_list.hpp"

namespace warpmark::intake {

/// Sets the hand-in's time from ISO 8601, from "02.03.2026 09:15", or from Moodle's English or
/// German words, as in "Monday, 2 March 2026, 9:15 AM". Returns false for anything else.
bool read_time(std::string_view text, HandIn& hand_in);

}  // namespace warpmark::intake
