#pragma once

#include "gpu/trace/settings.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::vgpu {

trace::Trace serve(const trace::Settings& settings, int socket, int shared_file);

}  // namespace warpmark::vgpu
