#pragma once

#include "engine/options.hpp"
#include "intake/submission.hpp"
#include "result/result.hpp"
#include "spec/assignment.hpp"

namespace warpmark::engine {

/// Throws UsageError for a fault in the spec's checks, or an unknown part in the options.
void validate(const spec::Assignment& assignment, const Options& options);

result::Result mark(const spec::Assignment& assignment, const intake::Submission& submission,
                    const Options& options);

/// Gives the finding the text of its line, and makes all its text safe to show.
void polish(result::Finding& finding, const intake::Submission& submission);

}  // namespace warpmark::engine
