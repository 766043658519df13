#pragma once

#include <map>

#include "execution/builder/workspace.hpp"

/// The ways of building by a student's Makefile or CMakeLists.txt.
namespace warpmark::builder {

/// The -D options of sources and their wish for sm_90a, by the sources' proper names in lower case.
using Macros = std::map<std::string, std::vector<std::string>>;

/// Both build all that they can, and return the error unless that was everything. With
/// `only_source`, make builds only the target that is made from it, if there is one.
std::optional<BuildError> build_by_make(Workspace& workspace, const fs::path& makefile,
                                        const std::optional<fs::path>& only_source);
std::optional<BuildError> build_by_cmake(Workspace& workspace, const fs::path& project);

/// What the Makefile would define for each source, whichever target and compiler it names.
Macros macros_of(const Workspace& workspace, const fs::path& makefile);
/// The same for commands as make prints them. A CUDA compiler's prevail, and then the first.
Macros macros_in(const std::string& commands);

}  // namespace warpmark::builder
