#pragma once

#include "execution/builder/build.hpp"

namespace warpmark::cache {

/// From now on, this process keeps its latest builds in `folder`, and reuses those it finds there.
void keep_builds_in(const fs::path& folder);

/// Works like builder::build(), unless the same sources were built the same way before.
builder::Build build_or_reuse(const submission::Submission& submission, const plan::Plan& plan,
                              const builder::Toolchain& toolchain, const fs::path& scratch);

}  // namespace warpmark::cache
