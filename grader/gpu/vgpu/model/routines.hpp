#pragma once

#include "gpu/protocol/routine.hpp"
#include "gpu/vgpu/model/gpu.hpp"

/// A library's code is closed, so its time is modelled from the sizes of a call.
namespace warpmark::vgpu {

/// A call takes the host as long as so many launches do.
double calls_of(const protocol::Routine& routine);
double flops_of(const protocol::Routine& routine);
/// The routine reads and writes so many bytes, each counted once.
trace::Profile profile_of(const Gpu& gpu, const protocol::Routine& routine, double read_bytes,
                          double written_bytes);

}  // namespace warpmark::vgpu
