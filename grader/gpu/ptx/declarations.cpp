#include "gpu/ptx/declarations.hpp"

#include <algorithm>
#include <bit>

#include "gpu/ptx/constants.hpp"
#include "support/text.hpp"

namespace warpmark::ptx {
namespace {

Variable::Pointer parse_pointer(Lexer& lexer, uint64_t at) {
  std::string_view symbol = lexer.take();
  if (symbol == "generic" && lexer.accept("(")) {
    symbol = lexer.take();
    lexer.expect(")");
  }
  return {at, std::string(symbol), parse_offset(lexer)};
}

/// Parses the rest of "0xFF00(table+8)", the form in which a packed struct holds an address.
Variable::Pointer parse_pointer_byte(Lexer& lexer, uint64_t at, uint64_t mask) {
  const int shift = std::countr_zero(mask) % 64 / 8 * 8;
  if (mask != uint64_t{0xFF} << shift) lexer.fail("a mask selects one byte");
  Variable::Pointer pointer = parse_pointer(lexer, at);
  lexer.expect(")");
  pointer.first_byte = static_cast<uint8_t>(shift / 8);
  pointer.bytes = 1;
  return pointer;
}

void parse_initial_value(Lexer& lexer, Type type, Variable& variable, MemoryBudget& budget) {
  if (type.bytes > 8) lexer.fail("an initial value has at most 8 bytes");
  const uint64_t at = variable.initial.size();
  const bool is_number = at_constant(lexer);
  const uint64_t bits = is_number ? literal_bits(parse_constant(lexer), type) : 0;
  if (!is_number || lexer.accept("(")) {
    const Variable::Pointer& pointer = variable.pointers.emplace_back(
        is_number ? parse_pointer_byte(lexer, at, bits) : parse_pointer(lexer, at));
    if (type.bytes != pointer.bytes) lexer.fail("an address does not fit its place");
    budget.spend_on_entry(pointer.symbol);
  }
  budget.spend(type.bytes);
  variable.initial.append(reinterpret_cast<const char*>(&bits), type.bytes);
}

void parse_initializer(Lexer& lexer, Type type, Variable& variable, MemoryBudget& budget) {
  size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    parse_initial_value(lexer, type, variable, budget);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  variable.bytes = std::max<uint64_t>(variable.bytes, variable.initial.size());
}

}  // namespace

std::optional<Space> declared_space(std::string_view directive) {
  return directive.starts_with('.') ? parse_space(directive.substr(1)) : std::nullopt;
}

Variable parse_variable(Lexer& lexer, Space space, MemoryBudget& budget) {
  Variable variable{.space = space};
  Type type;
  uint64_t count = 1;
  bool describes_pointee = false;  // what follows ".ptr" is about the memory pointed to
  while (lexer.peek().starts_with('.')) {
    const std::string_view word = lexer.take().substr(1);
    if (word.ends_with("align")) {
      const uint64_t alignment = lexer.take_count(1 << 20);
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment is a power of two");
      if (!describes_pointee && word == "align") variable.alignment = alignment;
    } else if (word == "attribute") {
      lexer.expect("(");
      variable.is_managed = lexer.accept(".managed");
      lexer.skip_past(")");
    } else if (word == "v2" || word == "v4") {
      count = word == "v2" ? 2 : 4;
    } else if (const auto named = parse_type(word)) {
      type = *named;
    } else if (word.starts_with("ptr") || describes_pointee) {
      describes_pointee = true;
    } else {
      throw Unsupported("the declaration ." + printable(word, 80));
    }
  }
  variable.name = lexer.take();
  budget.spend_on_entry(variable.name);
  variable.bytes = type.bytes * count;
  variable.alignment = std::max(variable.alignment, variable.bytes);
  while (lexer.accept("[")) {
    const uint64_t most = kMostVariableBytes / std::max<uint64_t>(variable.bytes, 1);
    variable.bytes *= lexer.peek() == "]" ? 0 : lexer.take_count(most);
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initializer(lexer, type, variable, budget);
  return variable;
}

}  // namespace warpmark::ptx
