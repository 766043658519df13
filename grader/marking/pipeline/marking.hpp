#pragma once

#include "marking/pipeline/options.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "submission/submission.hpp"

namespace warpmark::pipeline {

/// Throws UsageError for a fault in the spec's checks, or an unknown part in the options.
void validate(const spec::Assignment& assignment, const Options& options);

result::Result mark(const spec::Assignment& assignment, const submission::Submission& submission,
                    const Options& options);

/// Adds the text of the finding's source lines, and makes all its strings safe to print.
void finalize_finding(result::Finding& finding, const submission::Submission& submission);

}  // namespace warpmark::pipeline
