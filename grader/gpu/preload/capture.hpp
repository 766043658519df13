#pragma once

#include <optional>

#include "work.hpp"

/// Streams whose work goes into a graph. Streams are given by their numbers.
namespace warpmark::preload {

bool is_capturing(uint64_t stream);
/// Nothing if the work is to be done now; else the call's result.
std::optional<cudaError_t> capture(const Work& work, uint64_t stream);

/// For calls that cannot be captured. Each spoils the captures that it disturbs, and then fails:
/// that of one stream, all of them, or those that did not ask for the relaxed mode.
cudaError_t forbid_in_capture(uint64_t stream);
cudaError_t forbid_in_any_capture();
cudaError_t forbid_in_strict_capture();
/// The same for a wait for an event that stands for captured work.
cudaError_t forbid_if_captured(cudaEvent_t event);
void forget_event(cudaEvent_t event);

/// Whether the stream and the legacy default stream wait for each other.
bool is_blocking(uint64_t stream);

}  // namespace warpmark::preload
