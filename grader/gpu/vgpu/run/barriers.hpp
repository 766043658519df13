#pragma once

#include "gpu/vgpu/run/state.hpp"

/// A block's barriers, and the finding that its threads do not all come to the same one.
namespace warpmark::vgpu {

/// Slots: the barrier's number, the threads it expects, and each thread's vote.
void arrive(Warp& warp, const Op& op, Mask lanes);
/// Threads that have ended are not waited for.
void exit_lanes(Warp& warp, Mask lanes);
/// For a branch that may lead around a barrier.
void note_bypass(Warp& warp, const Op& branch, Mask taken, Mask not_taken);

}  // namespace warpmark::vgpu
