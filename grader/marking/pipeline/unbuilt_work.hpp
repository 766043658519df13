#pragma once

#include <optional>

#include "execution/builder/build.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "submission/submission.hpp"

namespace warpmark::pipeline {

/// A matter for review, where the part has lost credits and its program may lie in a file that was
/// not built: one of another name or kind, a notebook or a document.
std::optional<result::Finding> doubt_about_unbuilt_work(const spec::Assignment& assignment,
                                                        const spec::Program& program,
                                                        const submission::Submission& submission,
                                                        const builder::Build& build,
                                                        const result::Part& marks);

}  // namespace warpmark::pipeline
