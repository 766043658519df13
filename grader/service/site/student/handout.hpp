#pragma once

#include "service/site/page.hpp"

namespace warpmark::site {

/// Writes the handout with the visitor's own numbers.
void write_handout(Page& page, const Visit& visit);

/// Returns HTML without any raw HTML of the text's own. Relative addresses get `base` in front.
std::string html_of_markdown(const std::string& text, const std::string& base);

}  // namespace warpmark::site
