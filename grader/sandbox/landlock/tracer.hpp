#pragma once

#include "sandbox/landlock/services.hpp"

namespace warpmark::landlock {

/// Starts `job`, which must not return, in a traced process, and serves it and all that it starts.
/// When that first process ends, or the keeper does, all the others are killed. Returns its wait
/// status, or nothing if there came to be more than `most_threads`.
std::optional<int> trace(const std::function<void()>& job, const Services& services,
                         size_t most_threads);

}  // namespace warpmark::landlock
