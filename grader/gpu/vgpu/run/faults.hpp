#pragma once

#include <functional>
#include <string>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// "thread 5 of block (1, 2)"
std::string name_thread(const Grid& grid, uint64_t block, uint32_t thread);
/// "read 4 bytes"
std::string name_access(const Op& op);
/// "element 7 of the shared array tile", for an offset in a region or, without one, in shared
/// memory.
std::string name_element(const Kernel& kernel, const Op& op, const Region* region, uint64_t offset);

/// The operation itself or, within a function of the toolkit's, the call that has a line.
uint32_t op_with_line(const Warp& warp, unsigned lane, uint32_t op);

inline constexpr std::string_view kPitchHint =
    "The rows of this allocation are padded. Row y starts y * pitch bytes from its start, with the "
    "pitch that cudaMallocPitch or cudaMalloc3D gave, and not the width. The pitch counts bytes.";

/// Counts the fault and lets the kernel go on. `detail` is called for the first of its key only.
trace::Fault& record_fault(const Warp& warp, unsigned lane, const FaultKey& key,
                           const std::function<std::string()>& detail, std::string_view hint = {});
/// `deed` completes "thread 5 of block 0 ...".
void record_fault(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                  const std::function<std::string()>& deed, std::string_view hint = {});
[[noreturn]] void abort_kernel(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                               const std::string& deed, std::string_view hint = {});

}  // namespace warpmark::vgpu
