#pragma once

#include "authoring/claim.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::authoring {

/// Tests the handout, the key and the known mistakes on the defaults and on `variants` variants.
std::vector<Claim> try_on_paper(const pipeline::Options& options, unsigned variants);

}  // namespace warpmark::authoring
