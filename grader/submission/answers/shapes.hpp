#pragma once

#include <optional>
#include <string_view>
#include <utility>

namespace warpmark::submission {

/// Returns width and height, or nullopt unless the text plainly gives one shape, like "32 x 8".
std::optional<std::pair<int, int>> read_shape(std::string_view text);

}  // namespace warpmark::submission
