#pragma once

#include "execution/runner/runner.hpp"

namespace warpmark::cache {

/// A stamp identifies the files and tools behind an entry. The readers return nullopt if an entry
/// is damaged, has another format, or has a stamp that does not start with `stamp`.
std::string to_evidence(const evidence::Run& run, const std::string& stamp);
std::optional<evidence::Run> run_from(const std::string& entry, const std::string& stamp = "");

std::string to_evidence(const builder::Build& build, const std::string& stamp);
std::optional<builder::Build> build_from(const std::string& entry, const std::string& stamp);
/// Returns "" unless the entry's stamp starts with `start`.
std::string stamp_of(const std::string& entry, const std::string& start);

bool goes_into_a_build(const fs::path& file);
std::string reference_owner(const submission::Submission& reference);
std::string hash_of_sources(const submission::Submission& submission);
std::string hash_of_files(const submission::Submission& submission);

}  // namespace warpmark::cache
