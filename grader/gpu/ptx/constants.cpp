#include "gpu/ptx/constants.hpp"

#include <algorithm>
#include <array>

namespace warpmark::ptx {
namespace {

constexpr int kMostDepth = 64;
/// Precedence rises from left to right. A shift is two tokens and is listed by its first.
constexpr std::array<std::string_view, 6> kOperators{"|", "^", "&", "<>", "+-", "*/"};

uint64_t integer_of(const Lexer& lexer, const Operand& number) {
  if (number.kind != Operand::Integer) lexer.fail("expected an integer");
  return number.value;
}

uint64_t apply(const Lexer& lexer, char operation, uint64_t a, uint64_t b) {
  switch (operation) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '<': return b < 64 ? a << b : 0;
    default: break;
  }
  // Right shifts and division depend on signedness, which the parser does not track.
  if (std::max(a, b) > INT64_MAX) lexer.fail("a negative number is divided or shifted");
  if (operation == '>') return b < 64 ? a >> b : 0;
  if (b == 0) lexer.fail("a division by zero");
  return a / b;
}

Operand negated(Operand number) {
  if (number.kind == Operand::Integer) {
    number.value = -number.value;
  } else {
    number.value ^= uint64_t{1} << (number.kind == Operand::Single ? 31 : 63);
  }
  return number;
}

Operand parse_formula(Lexer& lexer, size_t level, int depth);

Operand parse_term(Lexer& lexer, int depth) {
  if (depth > kMostDepth) lexer.fail("a formula is nested too deeply");
  if (lexer.accept("-")) return negated(parse_term(lexer, depth + 1));
  if (lexer.accept("~"))
    return {.kind = Operand::Integer, .value = ~integer_of(lexer, parse_term(lexer, depth + 1))};
  if (!lexer.accept("(")) return lexer.take_number();
  Operand inner = parse_formula(lexer, 0, depth + 1);
  lexer.expect(")");
  return inner;
}

size_t level_of_next(const Lexer& lexer) {
  const auto has_it = [&](std::string_view marks) {
    return lexer.peek().size() == 1 && marks.find(lexer.peek()[0]) != std::string_view::npos;
  };
  return std::ranges::find_if(kOperators, has_it) - kOperators.begin();
}

Operand parse_formula(Lexer& lexer, size_t level, int depth) {
  Operand result = parse_term(lexer, depth);
  for (size_t next = level_of_next(lexer); next >= level && next < kOperators.size();
       next = level_of_next(lexer)) {
    const std::string_view operation = lexer.take();
    if (operation == "<" || operation == ">") lexer.expect(operation);
    const uint64_t right = integer_of(lexer, parse_formula(lexer, next + 1, depth));
    result.value = apply(lexer, operation[0], integer_of(lexer, result), right);
  }
  return result;
}

}  // namespace

bool at_constant(const Lexer& lexer) {
  return lexer.at_number() || lexer.peek() == "-" || lexer.peek() == "~" || lexer.peek() == "(";
}

Operand parse_constant(Lexer& lexer) { return parse_formula(lexer, 0, 0); }

int64_t parse_offset(Lexer& lexer) {
  if (!lexer.accept("+") && lexer.peek() != "-") return 0;
  const auto offset = static_cast<int64_t>(integer_of(lexer, parse_constant(lexer)));
  // No variable is larger, and the bound keeps sums of offsets from overflowing.
  if (offset < -kMostVariableBytes || offset > kMostVariableBytes)
    lexer.fail("an offset is out of range");
  return offset;
}

}  // namespace warpmark::ptx
