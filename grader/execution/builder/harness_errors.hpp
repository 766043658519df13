#pragma once

#include "execution/builder/workspace.hpp"

namespace warpmark::builder {

/// Where a student's code does not fit the harness, the compiler and the linker blame the harness.
/// This finds the student's line, and says what is wrong. `objects` are the student's own.
void explain_error(BuildError& error, const Workspace& workspace,
                   const std::vector<fs::path>& objects, bool has_harness);

}  // namespace warpmark::builder
