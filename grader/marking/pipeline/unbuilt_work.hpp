#pragma once

#include <optional>

#include "execution/builder/build.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "submission/submission.hpp"

namespace warpmark::pipeline {

/// Returns a finding for review if the part lost credits and the intended program may be in a file
/// that was not built, such as a misnamed source, a notebook or a document.
std::optional<result::Finding> doubt_about_unbuilt_work(const spec::Assignment& assignment,
                                                        const spec::Program& program,
                                                        const submission::Submission& submission,
                                                        const builder::Build& build,
                                                        const result::Part& marks);

}  // namespace warpmark::pipeline
