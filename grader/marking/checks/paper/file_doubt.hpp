#pragma once

#include <optional>
#include <vector>

#include "marking/result/result.hpp"
#include "support/files.hpp"

namespace warpmark::checks {

/// A FileDoubt says why a person has to read the student's files, and is empty otherwise.
using FileDoubt = std::optional<result::Finding>;

result::Finding several_candidates(const std::vector<fs::path>& rivals);

/// Sends the items to review, even right ones, so that handing in several files gains nothing.
void hold_for_doubt(result::Finding doubt, std::vector<result::Item> items, result::Part& marks);

}  // namespace warpmark::checks
