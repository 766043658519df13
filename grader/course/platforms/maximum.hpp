#pragma once

#include <string>

namespace warpmark::platforms {

/// Returns "1500.00" for "1,500.00", "1.500,00", "1 500,00" or "1'500.00". Returns "" for no
/// number, and for an ambiguous one such as "1,000" unless one reading equals `expected`.
std::string plain_maximum(const std::string& text, double expected);

}  // namespace warpmark::platforms
