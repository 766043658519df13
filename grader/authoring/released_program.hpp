#pragma once

#include "authoring/released_part.hpp"

namespace warpmark::authoring {

/// Returns the part's `program` with its visible cases, each written out with its own files and
/// credits, and with its harness. The files are added to `released`.
spec::Node release_program(const spec::Assignment& assignment, const spec::Part& part,
                           const pipeline::Options& options, ReleasedPart& released);

}  // namespace warpmark::authoring
