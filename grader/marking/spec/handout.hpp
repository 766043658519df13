#pragma once

#include <string>

#include "marking/spec/assignment.hpp"

namespace warpmark::spec {

/// Fills in placeholders such as {{ expression | unit }}. docs/reference/specs.md lists them all.
std::string fill_in(const fs::path& file, const Assignment& assignment);

}  // namespace warpmark::spec
