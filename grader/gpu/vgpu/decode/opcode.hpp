#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::vgpu {

/// "ld.global.v2.f64" in pieces. A decoder takes out each modifier that it gives a meaning to;
/// one that is left over makes the instruction unsupported, so that none is ever ignored.
class Opcode {
 public:
  explicit Opcode(const std::string& text);

  std::string mnemonic;
  /// The type names, in order: {"f32", "s32"} for "cvt.rn.f32.s32".
  std::vector<std::string> types;

  bool take(std::string_view modifier);
  /// The first of the choices that is present, or "".
  std::string take_one_of(std::initializer_list<std::string_view> choices);
  /// Takes out every modifier that starts with one of the prefixes.
  void discard(std::initializer_list<std::string_view> prefixes);
  ptx::Space take_space();

  ptx::Type type(size_t index) const;
  /// What is left of the opcode: the key of its row.
  std::string key() const;
  void expect_nothing_left() const;
  [[noreturn]] void refuse() const;

 private:
  std::string text_;
  std::vector<std::string> modifiers_;
};

}  // namespace warpmark::vgpu
