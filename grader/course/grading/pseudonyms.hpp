#pragma once

#include <string>

namespace warpmark::grading {

/// Returns a name such as "amber-heron-48213", from which nobody can tell the id without `secret`.
std::string pseudonym_of(const std::string& id, const std::string& secret);

}  // namespace warpmark::grading
