#pragma once

#include <functional>
#include <string>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

std::string name_thread(const Grid& grid, uint64_t block, uint32_t thread);
std::string name_access(const Op& op);
/// The offset is within the region or, if that is null, within shared memory.
std::string name_element(const Kernel& kernel, const Op& op, const Region* region, uint64_t offset);

/// Returns the operation itself or, in a toolkit function, the nearest call with a source line.
uint32_t op_with_line(const Warp& warp, unsigned lane, uint32_t op);

inline constexpr std::string_view kPitchHint =
    "The rows of this allocation are padded. Row y starts y * pitch bytes from its start, with the "
    "pitch that cudaMallocPitch or cudaMalloc3D gave, and not the width. The pitch counts bytes.";

/// Counts the fault and lets the kernel go on. `detail` is called only once for each key.
trace::Fault& record_fault(const Warp& warp, unsigned lane, const FaultKey& key,
                           const std::function<std::string()>& detail, std::string_view hint = {});
/// `action` completes "thread 5 of block 0 ...".
void record_fault(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                  const std::function<std::string()>& action, std::string_view hint = {});
[[noreturn]] void abort_kernel(Warp& warp, const Op& op, unsigned lane, trace::Fault::Kind kind,
                               const std::string& action, std::string_view hint = {});

}  // namespace warpmark::vgpu
