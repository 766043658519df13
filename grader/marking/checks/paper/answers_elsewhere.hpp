#pragma once

#include "marking/checks/check.hpp"

namespace warpmark::checks {

/// Follows a part's other checks, and is worth nothing. It sends the answers that they missed to
/// review where a file that warpmark could not read may hold them.
std::unique_ptr<Check> make_answers_elsewhere();

}  // namespace warpmark::checks
