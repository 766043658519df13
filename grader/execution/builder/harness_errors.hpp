#pragma once

#include "execution/builder/workspace.hpp"

namespace warpmark::builder {

/// Rewrites an error that the compiler or linker places in the harness, so that it names the
/// student's line and the mismatch. `objects` are the student's own.
void explain_error(BuildError& error, const Workspace& workspace,
                   const std::vector<fs::path>& objects, bool has_harness);

}  // namespace warpmark::builder
