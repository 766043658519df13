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

/// Gives the finding the text of its line, and makes all its text safe to show.
void polish(result::Finding& finding, const submission::Submission& submission);

}  // namespace warpmark::pipeline
