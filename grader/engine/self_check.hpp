#pragma once

#include "result/result.hpp"
#include "spec/assignment.hpp"

namespace warpmark::engine {

/// Leaves what a student can mend, and nothing that looks like a mark.
void make_self_check(result::Result& result);

/// Throws UsageError for a release without keys.
void expect_keys(const spec::Assignment& assignment);

}  // namespace warpmark::engine
