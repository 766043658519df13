#pragma once

#include "marking/checks/check.hpp"

namespace warpmark::checks {

/// This check runs after a part's others and carries no credits. It sends missing answers to review
/// if a file that warpmark could not read may hold them.
std::unique_ptr<Check> make_answers_elsewhere();

}  // namespace warpmark::checks
