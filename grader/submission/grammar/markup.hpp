#pragma once

#include <string>
#include <string_view>

namespace warpmark::submission {

/// Lower-cases the text and strips accents, Markdown and LaTeX: "$10^{3}$" becomes "10^(3)".
std::string without_markup(std::string_view text);

}  // namespace warpmark::submission
