#pragma once

#include <functional>

#include "intake/submission.hpp"

namespace warpmark::intake {

/// What a file says, for comparing it with another; empty for a blank form.
using Gist = std::function<std::string(const std::string& bytes)>;

/// The files that may be the one of these names, the likeliest first. Letter case, an added ".txt"
/// and the suffixes of copies do not matter. Blank forms and repeats are left out, so that more
/// than one is a real doubt; if all are blank, the first stays.
std::vector<fs::path> candidates_for(const Submission& submission,
                                     const std::vector<std::string>& names, const Gist& gist);

}  // namespace warpmark::intake
