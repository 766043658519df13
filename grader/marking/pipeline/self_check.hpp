#pragma once

#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::pipeline {

/// Leaves what a student can mend, and nothing that looks like a mark.
void make_self_check(result::Result& result);

/// Throws UsageError for a release without keys.
void expect_keys(const spec::Assignment& assignment);

}  // namespace warpmark::pipeline
