#pragma once

#include <string>

#include "marking/spec/assignment.hpp"

namespace warpmark::spec {

/// The text of a file with its placeholders filled in from the spec:
/// {{ expression }}, {{ expression | unit }}, {{ credits of PART }}, {{ options of QUESTION }} and
/// the others that docs/specs.md lists.
std::string fill_in(const fs::path& file, const Assignment& assignment);

}  // namespace warpmark::spec
