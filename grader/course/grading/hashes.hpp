#pragma once

#include <string>

#include "marking/spec/assignment.hpp"

/// These hashes cover only contents and relative paths, so moving a folder does not change them.
namespace warpmark::grading {

/// Hashes the files that marking sees. Never throws: an unreadable folder has a hash too.
std::string submission_hash(const fs::path& folder);
/// Hashes the spec, its machines and its reference solution. `argument` is what named the spec.
std::string spec_hash(const spec::Assignment& assignment, const fs::path& argument);
/// Hashes the warpmark executable, since another release may mark or export differently.
const std::string& program_hash();

}  // namespace warpmark::grading
