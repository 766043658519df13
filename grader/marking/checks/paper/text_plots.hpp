#pragma once

#include <string>

#include "support/files.hpp"

namespace warpmark::checks {

/// Returns true if the text embeds a picture, links to a plot, or draws one in characters.
bool may_hold_a_plot(const fs::path& file, const std::string& text);

}  // namespace warpmark::checks
