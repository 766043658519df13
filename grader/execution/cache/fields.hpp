#pragma once

#include "gpu/trace/settings.hpp"
#include "gpu/trace/uses.hpp"
#include "support/serial.hpp"

namespace warpmark::trace {
WARPMARK_FIELDS(SourceLine, file, line)
WARPMARK_FIELDS(Resources, registers, spilled_bytes)
WARPMARK_FIELDS(Use, kind, name, where)
}  // namespace warpmark::trace
