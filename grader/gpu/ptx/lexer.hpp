#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// Splits PTX into words, quoted strings and punctuation. Errors throw Unsupported.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  bool at_end() const { return token_.empty(); }
  std::string_view peek() const { return token_; }
  std::string_view take();
  void expect(std::string_view token);
  bool accept(std::string_view token);
  void skip_past(std::string_view token);
  void skip_block();

  bool at_number() const;
  Operand take_number();
  uint64_t take_count(uint64_t most);

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void skip_blanks();
  void advance();

  std::string_view text_;
  std::string_view token_;
  size_t position_ = 0;
  size_t line_ = 1;
};

uint64_t literal_bits(const Operand& number, Type type);

}  // namespace warpmark::ptx
