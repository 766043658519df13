#pragma once

#include <string>
#include <vector>

#include "models/machine.hpp"
#include "support/files.hpp"

namespace warpmark::spec {

/// `name` is a path, or the name of a file in one of `folders` or among the bundled machines.
/// Throws UsageError, with the names there are, if it is neither.
fs::path find_machine(const std::string& name, std::vector<fs::path> folders);
models::Machine load_machine(const fs::path& file);
/// Fails unless the machine has each figure that the virtual GPU needs, with the right dimension.
void check_gpu_figures(const models::Machine& machine);

}  // namespace warpmark::spec
