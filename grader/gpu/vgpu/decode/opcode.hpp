#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::vgpu {

/// Splits an opcode such as "ld.global.v2.f64". A decoder takes out each modifier that it handles;
/// one that is left over makes the instruction unsupported, so that none is ever ignored.
class Opcode {
 public:
  explicit Opcode(const std::string& text);

  std::string mnemonic;
  std::vector<std::string> types;

  bool take(std::string_view modifier);
  std::string take_one_of(std::initializer_list<std::string_view> choices);
  void discard(std::initializer_list<std::string_view> prefixes);
  ptx::Space take_space();

  ptx::Type type(size_t index) const;
  /// Returns what is left of the opcode, which is the key of its row.
  std::string key() const;
  void expect_nothing_left() const;
  [[noreturn]] void refuse() const;

 private:
  std::string text_;
  std::vector<std::string> modifiers_;
};

}  // namespace warpmark::vgpu
