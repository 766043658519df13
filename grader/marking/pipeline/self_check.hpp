#pragma once

#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::pipeline {

void make_self_check(result::Result& result);

/// Throws UsageError if the assignment is a release without keys.
void expect_keys(const spec::Assignment& assignment);

}  // namespace warpmark::pipeline
