#pragma once

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// This is a shorter way for the warp's last group to arrive at a __syncthreads().
void wait_for_block(Warp& warp, const Op& op);
/// The slots hold the barrier's number, the thread count it expects, and each thread's vote.
void arrive(Warp& warp, const Op& op, Mask lanes);
void exit_lanes(Warp& warp, Mask lanes);
void note_bypass(Warp& warp, const Op& branch, Mask taken, Mask not_taken);

}  // namespace warpmark::vgpu
