#pragma once

#include <functional>
#include <string>

#include "vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// "thread 5 of block (1, 2)"
std::string name_thread(const Warp& warp, unsigned lane);

/// Counts the fault and lets the kernel go on. `deed` completes "thread 5 of block 0 ...", and is
/// called for the operation's first fault only.
void record_fault(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                  const std::function<std::string()>& deed);

[[noreturn]] void abort_kernel(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                               const std::string& deed);

}  // namespace warpmark::vgpu
