#include "gpu/trace/names.hpp"

#include <charconv>
#include <string_view>

// No demangler is used: a few hundred characters of nested templates can expand to terabytes.
namespace warpmark::trace {
namespace {

/// Removes "5scale" from the front and returns "scale"; returns "" if no identifier is there.
std::string_view take_identifier(std::string_view& text) {
  size_t length = 0;
  const char* const start = std::from_chars(text.data(), text.data() + text.size(), length).ptr;
  const std::string_view rest = text.substr(start - text.data());
  if (length == 0 || length > rest.size()) return {};
  text = rest.substr(length);
  return rest.substr(0, length);
}

/// A function-local variable is mangled as "Z<function>E4tile" or "...E4tile_0".
std::string_view local_name(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != 'E') continue;
    std::string_view rest = text.substr(at + 1);
    const std::string_view name = take_identifier(rest);
    const bool is_last = rest.empty() || (rest.size() <= 6 && rest.starts_with('_'));
    if (!name.empty() && is_last) return name;
  }
  return {};
}

/// A global is "5scale<types>", or "N5outer5scale<types>" in a namespace; L marks it static.
std::string_view global_name(std::string_view text) {
  const bool is_nested = text.starts_with('N');
  if (is_nested) text.remove_prefix(1);
  std::string_view name;
  do {
    if (text.starts_with('L')) text.remove_prefix(1);
    const std::string_view part = take_identifier(text);
    if (part.empty()) break;
    name = part;
  } while (is_nested);
  return name;
}

}  // namespace

std::string plain_name(const std::string& mangled) {
  if (!mangled.starts_with("_Z")) return mangled;
  const std::string_view text = std::string_view(mangled).substr(2);
  const std::string_view name = text.starts_with('Z') ? local_name(text) : global_name(text);
  return name.empty() ? mangled : std::string(name);
}

}  // namespace warpmark::trace
