#pragma once

#include <string>
#include <vector>

#include "execution/plan/plan.hpp"
#include "marking/spec/node.hpp"

namespace warpmark::spec {

/// The search order is beside the spec, then the site's folder, then the bundled one.
std::vector<fs::path> toolchain_folders(const fs::path& spec_folder);

/// The toolchain's placeholders may name the `arguments`. Errors are reported at `place`.
plan::Recipe load_toolchain(const std::string& name, const fs::path& spec_folder,
                            const std::vector<std::string>& arguments, const Node& place);

}  // namespace warpmark::spec
