#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpmark {

std::string to_base64(std::string_view bytes);
/// Nothing for text that to_base64() cannot have written.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace warpmark
