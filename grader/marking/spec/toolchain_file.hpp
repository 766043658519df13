#pragma once

#include <string>
#include <vector>

#include "execution/plan/plan.hpp"
#include "marking/spec/node.hpp"

namespace warpmark::spec {

/// Beside the spec in `spec_folder`, the site's, and the bundled one, in that order.
std::vector<fs::path> toolchain_folders(const fs::path& spec_folder);

/// `arguments` are the names that its placeholders may have. Errors are reported at `place`.
plan::Recipe load_toolchain(const std::string& name, const fs::path& spec_folder,
                            const std::vector<std::string>& arguments, const Node& place);

/// Appends the files that a list names, relative to `folder`. No two may have the same name.
void add_given_files(const std::vector<Node>& list, const fs::path& folder,
                     std::vector<plan::GivenFile>& files);

}  // namespace warpmark::spec
