#pragma once

#include "authoring/claim.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::authoring {

struct Effort {
  unsigned variants = 0;
  unsigned jobs = 1;
};

/// Throws UsageError if the assignment does not load.
std::vector<Claim> validate(const pipeline::Options& options, const Effort& effort);

}  // namespace warpmark::authoring
