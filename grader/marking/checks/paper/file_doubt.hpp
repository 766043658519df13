#pragma once

#include <optional>
#include <vector>

#include "marking/result/result.hpp"
#include "support/files.hpp"

namespace warpmark::checks {

/// Why a person has to read the student's files; empty if warpmark can.
using FileDoubt = std::optional<result::Finding>;

result::Finding several_candidates(const std::vector<fs::path>& rivals);

/// Sends the items to review. Even a right answer waits, or handing in several files would pay.
void hold_for_doubt(result::Finding doubt, std::vector<result::Item> items, result::Part& marks);

}  // namespace warpmark::checks
