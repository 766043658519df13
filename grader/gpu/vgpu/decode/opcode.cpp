#include "gpu/vgpu/decode/opcode.hpp"

#include <algorithm>

#include "gpu/vgpu/decode/features.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {

Opcode::Opcode(const std::string& text) : text_(text) {
  const std::vector<std::string> parts = split(text, '.');
  mnemonic = parts.front();
  for (size_t i = 1; i < parts.size(); ++i)
    (ptx::parse_type(parts[i]) ? types : modifiers_).push_back(parts[i]);
}

bool Opcode::take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }

std::string Opcode::take_one_of(std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (take(choice)) return std::string(choice);
  }
  return "";
}

void Opcode::discard(std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    std::erase_if(modifiers_,
                  [&](const std::string& modifier) { return modifier.starts_with(prefix); });
  }
}

ptx::Space Opcode::take_space() {
  const std::string name = take_one_of(
      {"global", "const", "shared", "shared::cta", "shared::cluster", "local", "param"});
  // An address's tag tells whose shared memory it lies in.
  return ptx::parse_space(name.substr(0, name.find(':'))).value_or(ptx::Space::Generic);
}

ptx::Type Opcode::type(size_t index) const {
  const auto type = index < types.size() ? ptx::parse_type(types[index]) : std::nullopt;
  if (!type || type->bytes > 8) refuse();
  return *type;
}

std::string Opcode::key() const {
  std::string key = mnemonic;
  for (const auto& modifier : modifiers_) key.append(".").append(modifier);
  for (const auto& type : types) key.append(".").append(type);
  return key;
}

void Opcode::expect_nothing_left() const {
  if (!modifiers_.empty()) refuse();
}

void Opcode::refuse() const { throw ptx::Unsupported(describe_instruction(text_)); }

}  // namespace warpmark::vgpu
