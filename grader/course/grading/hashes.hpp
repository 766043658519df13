#pragma once

#include <string>

#include "marking/spec/assignment.hpp"

/// Hashes of contents and relative names, so that neither a move nor a new download changes them.
namespace warpmark::grading {

/// Of the files that marking sees. It never throws: an unreadable folder has a hash too.
std::string submission_hash(const fs::path& folder);
/// Of the spec's files, its machines and its reference solution. `argument` is what named it.
std::string spec_hash(const spec::Assignment& assignment, const fs::path& argument);
/// Of warpmark itself, since another release may have mended a check or an export.
const std::string& program_hash();

}  // namespace warpmark::grading
