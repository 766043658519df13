#pragma once

#include <string>

/// YAML as people type it. Every line keeps its number.
namespace warpmark::spec {

/// Mends what YAML would refuse or misread, but has one meaning: indentation by tabs,
/// non-breaking spaces, no blank after a key's colon, and, if asked, a colon in prose.
std::string mend_typing(const std::string& text, size_t tab_width, bool has_colons_in_prose);
/// A value of the mended text as it was typed.
std::string as_typed(const std::string& value);

/// Turns decimal commas, groups of thousands and typeset signs into what expressions have. Within
/// brackets a comma separates. Throws std::invalid_argument for a number such as "1,500".
std::string mend_numbers(std::string text);

}  // namespace warpmark::spec
