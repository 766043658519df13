#pragma once

#include <string>
#include <string_view>

namespace warpmark::submission {

/// The text as it would be typed on a plain keyboard, in lower case and without accents, Markdown
/// or LaTeX: "**$1.5 \cdot 10^{3}$ µs**" becomes "1.5 * 10^(3) μs".
std::string without_markup(std::string_view text);

}  // namespace warpmark::submission
