#pragma once

#include "execution/builder/build_files.hpp"

namespace warpmark::builder {

/// `lenient` turns on every language option.
std::vector<std::string> nvcc_command(bool lenient);

/// Lists the student's sources without duplicates. `takes_text` admits names such as "a.cu.txt".
std::vector<fs::path> loose_sources_of(const submission::Submission& submission, bool takes_text);

/// Returns the submission's `only_source`, and the other sources that have no main().
std::vector<fs::path> with_helpers(submission::Submission submission);

/// Links a program for each source with a main(), and returns the error if anything fails.
std::optional<BuildError> build_loose_sources(Workspace& workspace,
                                              const submission::Submission& submission,
                                              const std::vector<fs::path>& sources,
                                              const Macros& macros, bool lenient);

}  // namespace warpmark::builder
