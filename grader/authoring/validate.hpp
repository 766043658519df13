#pragma once

#include "authoring/claim.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::authoring {

struct Effort {
  /// How many students' variants are tried, if the assignment has any.
  unsigned variants = 0;
  unsigned jobs = 1;
};

/// Tries the assignment that the options name. Throws UsageError if it does not even load.
std::vector<Claim> validate(const pipeline::Options& options, const Effort& effort);

}  // namespace warpmark::authoring
