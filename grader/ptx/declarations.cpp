#include "ptx/declarations.hpp"

#include <algorithm>
#include <bit>

namespace warpmark::ptx {
namespace {

constexpr uint64_t kMostVariableBytes = uint64_t{1} << 40;

void parse_initial_value(Lexer& lexer, Type type, Variable& variable) {
  uint64_t bits = 0;
  if (lexer.at_number()) {
    bits = literal_bits(lexer.take_number(), type);
  } else {
    const bool wrapped = lexer.accept("generic") && lexer.accept("(");
    std::string symbol(lexer.take());
    if (wrapped) lexer.expect(")");
    if (type.bytes != 8) lexer.fail("an address needs 8 bytes");
    variable.pointers.push_back({variable.initial.size(), std::move(symbol), parse_offset(lexer)});
  }
  variable.initial.append(reinterpret_cast<const char*>(&bits), std::min<size_t>(type.bytes, 8));
}

void parse_initializer(Lexer& lexer, Type type, Variable& variable) {
  int depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    parse_initial_value(lexer, type, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  variable.bytes = std::max<uint64_t>(variable.bytes, variable.initial.size());
}

}  // namespace

std::optional<Space> declared_space(std::string_view directive) {
  return directive.starts_with('.') ? parse_space(directive.substr(1)) : std::nullopt;
}

int64_t parse_offset(Lexer& lexer) {
  if (!lexer.accept("+") && lexer.peek() != "-") return 0;
  return static_cast<int64_t>(lexer.take_number().value);
}

Variable parse_variable(Lexer& lexer, Space space) {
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
      throw Unsupported(std::string("the declaration .").append(word));
    }
  }
  variable.name = lexer.take();
  variable.bytes = type.bytes * count;
  variable.alignment = std::max(variable.alignment, variable.bytes);
  while (lexer.accept("[")) {
    const uint64_t most = kMostVariableBytes / std::max<uint64_t>(variable.bytes, 1);
    variable.bytes *= lexer.peek() == "]" ? 0 : lexer.take_count(most);
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initializer(lexer, type, variable);
  return variable;
}

}  // namespace warpmark::ptx
