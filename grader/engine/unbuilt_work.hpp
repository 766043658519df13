#pragma once

#include <optional>

#include "intake/submission.hpp"
#include "result/result.hpp"
#include "spec/assignment.hpp"
#include "toolchain/build.hpp"

namespace warpmark::engine {

/// A matter for review, where the part has lost credits and its program may lie in a file that was
/// not built: one of another name or kind, a notebook or a document.
std::optional<result::Finding> doubt_about_unbuilt_work(const spec::Assignment& assignment,
                                                        const spec::Program& program,
                                                        const intake::Submission& submission,
                                                        const toolchain::Build& build,
                                                        const result::Part& marks);

}  // namespace warpmark::engine
