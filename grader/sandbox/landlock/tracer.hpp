#pragma once

#include "sandbox/landlock/services.hpp"

namespace warpmark::landlock {

/// Runs `job`, which must not return, in a traced child, and kills all descendants when that child
/// or the tracer ends. Returns the wait status, or nullopt if `most_threads` was exceeded.
std::optional<int> trace(const std::function<void()>& job, const Services& services,
                         size_t most_threads);

}  // namespace warpmark::landlock
