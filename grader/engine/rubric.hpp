#pragma once

#include "checks/check.hpp"
#include "engine/options.hpp"

namespace warpmark::engine {

/// The checks, by part. Reading them costs as much as marking on paper, so a batch does it once.
using Rubric = std::map<std::string, checks::PartChecks>;
Rubric rubric_of(const spec::Assignment& assignment);
result::Result mark(const spec::Assignment& assignment, const Rubric& rubric,
                    const intake::Submission& submission, const Options& options);

}  // namespace warpmark::engine
