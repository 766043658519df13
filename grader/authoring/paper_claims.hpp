#pragma once

#include "authoring/claim.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::authoring {

/// The handout, the key and the known mistakes, with the default values and on so many variants.
std::vector<Claim> try_on_paper(const pipeline::Options& options, unsigned variants);

}  // namespace warpmark::authoring
