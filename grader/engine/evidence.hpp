#pragma once

#include "runner/runner.hpp"

/// The entries of an Evidence. Reading gives nothing for one that is damaged or of another format,
/// and the work is then done again.
namespace warpmark::engine {

std::string to_evidence(const runner::Run& run);
std::optional<runner::Run> run_from(const std::string& entry);

/// Of its programs, only the names are kept.
std::string to_evidence(const toolchain::Build& build);
std::optional<toolchain::Build> build_from(const std::string& entry);

/// A source, a header or a build file.
bool goes_into_a_build(const fs::path& file);
/// What tells the reference solution's evidence from a submission's.
std::string reference_owner(const intake::Submission& reference);
/// Of the sources, headers and build files, with their names.
std::string hash_of_sources(const intake::Submission& submission);

}  // namespace warpmark::engine
