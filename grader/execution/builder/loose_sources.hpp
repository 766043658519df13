#pragma once

#include "execution/builder/build_files.hpp"

/// The ways of building from the sources alone.
namespace warpmark::builder {

/// `lenient` turns on every language option.
std::vector<std::string> nvcc_command(bool lenient);

/// The submission's own sources, without copies of each other. With `takes_text`, also those whose
/// names have gained a ".txt".
std::vector<fs::path> loose_sources_of(const submission::Submission& submission, bool takes_text);

/// The submission's `only_source`, and the sources beside it that are no programs themselves.
std::vector<fs::path> with_helpers(submission::Submission submission);

/// Makes a program of each source with a `main` that compiles, and returns the error if any fails.
std::optional<BuildError> build_loose_sources(Workspace& workspace,
                                              const submission::Submission& submission,
                                              const std::vector<fs::path>& sources,
                                              const Macros& macros, bool lenient);

}  // namespace warpmark::builder
