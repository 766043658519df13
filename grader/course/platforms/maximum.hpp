#pragma once

#include <string>

namespace warpmark::platforms {

/// "1500.00" for "1,500.00", "1.500,00", "1 500,00" or "1'500.00". Empty for what is no number, and
/// for the likes of "1,000", which may be 1 or 1000, unless one of the two is `expected`.
std::string plain_maximum(const std::string& text, double expected);

}  // namespace warpmark::platforms
