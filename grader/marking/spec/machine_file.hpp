#pragma once

#include <string>
#include <vector>

#include "models/machine.hpp"
#include "support/files.hpp"

namespace warpmark::spec {

/// `name` is a path, a file in one of `folders` or a bundled machine. Throws UsageError otherwise.
fs::path find_machine(const std::string& name, std::vector<fs::path> folders);
models::Machine load_machine(const fs::path& file);
void check_gpu_figures(const models::Machine& machine);

}  // namespace warpmark::spec
