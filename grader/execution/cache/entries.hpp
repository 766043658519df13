#pragma once

#include "execution/runner/runner.hpp"

/// The entries of an Evidence. Reading gives nothing for one that is damaged or of another format,
/// and the work is then done again.
namespace warpmark::cache {

/// `stamp` stands for the files and the tools that an entry was made with. Reading gives nothing
/// unless the entry's stamp starts with the one that is asked for.
std::string to_evidence(const evidence::Run& run, const std::string& stamp);
std::optional<evidence::Run> run_from(const std::string& entry, const std::string& stamp = "");

/// Of its programs, only the names are kept.
std::string to_evidence(const builder::Build& build, const std::string& stamp);
std::optional<builder::Build> build_from(const std::string& entry, const std::string& stamp);
/// Empty if the entry has none that starts so.
std::string stamp_of(const std::string& entry, const std::string& start);

/// A source, a header or a build file.
bool goes_into_a_build(const fs::path& file);
/// What tells the reference solution's evidence from a submission's.
std::string reference_owner(const submission::Submission& reference);
/// Of the sources, headers and build files, with their names.
std::string hash_of_sources(const submission::Submission& submission);
/// Of all that a build or a run gets to see of the submission.
std::string hash_of_files(const submission::Submission& submission);

}  // namespace warpmark::cache
