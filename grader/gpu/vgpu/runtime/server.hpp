#pragma once

#include "gpu/trace/settings.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::vgpu {

/// Answers one program's requests until it ends, and returns the record of its run.
trace::Trace serve(const trace::Settings& settings, int socket, int shared_file);

}  // namespace warpmark::vgpu
