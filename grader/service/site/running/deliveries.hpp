#pragma once

#include "service/site/page.hpp"

namespace warpmark::site {

/// Tells which published marks the platform has: those of the visit's assignment, or else all.
void write_deliveries(Page& page, const Visit& visit, const term::Platform& platform);

}  // namespace warpmark::site
