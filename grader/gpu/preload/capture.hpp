#pragma once

#include <optional>

#include "work.hpp"

namespace warpmark::preload {

bool is_capturing(uint64_t stream);
/// Returns the call's result, or nullopt if the work is not captured and must run now.
std::optional<cudaError_t> capture(const Work& work, uint64_t stream);

/// Calls that cannot be captured use these to invalidate the affected captures and get an error.
/// They affect one stream's capture, all captures, or those not in relaxed mode.
cudaError_t forbid_in_capture(uint64_t stream);
cudaError_t forbid_in_any_capture();
cudaError_t forbid_in_strict_capture();
cudaError_t forbid_if_captured(cudaEvent_t event);
void forget_event(cudaEvent_t event);

/// Returns whether the stream synchronises with the legacy default stream.
bool is_blocking(uint64_t stream);

}  // namespace warpmark::preload
