#pragma once

#include <string>
#include <string_view>

namespace warpmark {

bool is_utf8(std::string_view text);
/// Bytes that are not valid in `encoding` become U+FFFD.
std::string convert_to_utf8(std::string_view bytes, const char* encoding);

}  // namespace warpmark
