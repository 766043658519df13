#pragma once

#include <optional>
#include <string_view>
#include <utility>

namespace warpmark::submission {

/// The width and the height in "1024 x 1", "(128, 8, 1)", "y = 2, x = 512" or "1024". Empty unless
/// the text plainly gives one shape.
std::optional<std::pair<int, int>> read_shape(std::string_view text);

}  // namespace warpmark::submission
