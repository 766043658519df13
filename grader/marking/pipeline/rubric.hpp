#pragma once

#include "marking/checks/check.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::pipeline {

/// The rubric holds the checks by part id. Parsing them is slow, so a class shares one rubric.
using Rubric = std::map<std::string, checks::PartChecks>;
Rubric rubric_of(const spec::Assignment& assignment);
result::Result mark(const spec::Assignment& assignment, const Rubric& rubric,
                    const submission::Submission& submission, const Options& options);

}  // namespace warpmark::pipeline
