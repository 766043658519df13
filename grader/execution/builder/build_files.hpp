#pragma once

#include <map>

#include "execution/builder/workspace.hpp"

namespace warpmark::builder {

/// Maps a source's proper name, in lower case, to its -D options and any -arch=sm_90a.
using Macros = std::map<std::string, std::vector<std::string>>;

/// Both keep going after an error, and return nullopt if everything built. With `only_source`, make
/// builds only the target that is made from that source, if there is one.
std::optional<BuildError> build_by_make(Workspace& workspace, const fs::path& makefile,
                                        const std::optional<fs::path>& only_source);
std::optional<BuildError> build_by_cmake(Workspace& workspace, const fs::path& project);

/// Returns what the Makefile would define for each source, under any target and compiler.
Macros macros_of(const Workspace& workspace, const fs::path& makefile);
/// Parses make's output. A CUDA compiler's command wins for a source, and otherwise the first.
Macros macros_in(const std::string& commands);

}  // namespace warpmark::builder
