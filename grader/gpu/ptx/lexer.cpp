#include "gpu/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "support/text.hpp"

namespace warpmark::ptx {
namespace {

/// Mangled names of templates reach a few thousand characters.
constexpr size_t kMostTokenBytes = 1 << 16;

bool is_word_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '%' || c == '.';
}

template <class T, class... Base>
bool parse_whole(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc{} && end == text.data() + text.size();
}

std::optional<Operand> parse_number(std::string_view text) {
  Operand number{.kind = Operand::Integer};
  const std::string prefix = lower(text.substr(0, 2));
  if (prefix == "0f" || prefix == "0d") {
    number.kind = prefix == "0f" ? Operand::Single : Operand::Double;
    return parse_whole(text.substr(2), number.value, 16) ? std::optional(number) : std::nullopt;
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  int base = text.starts_with('0') ? 8 : 10;
  if (prefix == "0x" || prefix == "0b") {
    base = prefix == "0x" ? 16 : 2;
    text.remove_prefix(2);
  }
  if (parse_whole(text, number.value, base)) return number;
  double real = 0;
  if (!parse_whole(text, real)) return std::nullopt;
  return Operand{.kind = Operand::Double, .value = std::bit_cast<uint64_t>(real)};
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { advance(); }

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const std::string_view rest = text_.substr(position_);
    if (rest.starts_with("//")) {
      position_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      position_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (static_cast<unsigned char>(rest[0]) <= ' ') {
      ++position_;
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  const size_t start = position_;
  skip_blanks();
  line_ += std::ranges::count(text_.substr(start, position_ - start), '\n');
  const std::string_view rest = text_.substr(position_);
  size_t length = 0;
  if (rest.starts_with('"')) {
    length = std::min(rest.find('"', 1), rest.size() - 1) + 1;
  } else {
    while (length < rest.size()) {
      if (rest.substr(length).starts_with("::")) {
        length += 2;
      } else if (is_word_character(rest[length])) {
        ++length;
      } else {
        break;
      }
    }
  }
  token_ = rest.substr(0, std::max<size_t>(length, 1));
  position_ += token_.size();
  if (token_.size() > kMostTokenBytes) fail("a word is too long");
}

std::string_view Lexer::take() {
  if (at_end()) fail("the text ends early");
  const std::string_view taken = token_;
  advance();
  return taken;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(std::string("expected '").append(token).append("'"));
}

void Lexer::skip_past(std::string_view token) {
  while (take() != token) {
  }
}

void Lexer::skip_block() {
  expect("{");
  for (size_t depth = 1; depth > 0;) {
    const std::string_view token = take();
    if (token == "{") ++depth;
    if (token == "}") --depth;
  }
}

bool Lexer::at_number() const { return !at_end() && is_digit(token_[0]); }

Operand Lexer::take_number() {
  const std::optional<Operand> number = parse_number(token_);
  if (!number) fail("expected a number");
  advance();
  return *number;
}

uint64_t Lexer::take_count(uint64_t most) {
  const Operand number = take_number();
  if (number.kind != Operand::Integer || number.value > most) fail("a count is out of range");
  return number.value;
}

void Lexer::fail(const std::string& problem) const {
  throw Unsupported(std::string("the PTX at its line ") + std::to_string(line_) + " (" + problem +
                    ", at '" + printable(token_, 60) + "')");
}

uint64_t literal_bits(const Operand& number, Type type) {
  if (type.kind != Type::Float) return number.value;
  if (number.kind == (type.bytes == 4 ? Operand::Single : Operand::Double)) return number.value;
  auto real = static_cast<double>(static_cast<int64_t>(number.value));
  if (number.kind == Operand::Double) real = std::bit_cast<double>(number.value);
  if (number.kind == Operand::Single)
    real = std::bit_cast<float>(static_cast<uint32_t>(number.value));
  return type.bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(real))
                         : std::bit_cast<uint64_t>(real);
}

}  // namespace warpmark::ptx
