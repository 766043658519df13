#include "submission/grammar/tokens.hpp"

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "submission/answers/numerals.hpp"
#include "submission/grammar/markup.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

struct Character {
  size_t length = 1;
  bool is_letter = false;
  /// Chinese and Japanese have no blanks, so each of their characters is a word.
  bool is_word = false;
};

Character character_at(std::string_view text) {
  constexpr UChar32 kFirstEastAsian = 0x2E80;
  const auto length = std::min<size_t>(text.size(), 1 + U8_COUNT_TRAIL_BYTES(text[0]));
  if (length == 1) return {1, is_letter(text[0])};
  const UChar32 code = icu::UnicodeString::fromUTF8(text.substr(0, length)).char32At(0);
  const bool letter = u_isalpha(code) != 0;
  return {length, letter, letter && code >= kFirstEastAsian};
}

size_t word_length(std::string_view text) {
  if (const Character first = character_at(text); first.is_word) return first.length;
  // The x of "160x160" is a sign.
  if (text[0] == 'x' && leading_digits(text.substr(1)) > 0) return 1;
  size_t end = 0;
  while (end < text.size()) {
    const Character next = character_at(text.substr(end));
    if (next.is_word || !(next.is_letter || is_digit(text[end]) || text[end] == '_')) break;
    end += next.length;
  }
  return text.find_last_not_of('_', end - 1) + 1;
}

size_t numeral_length(std::string_view text, Digits digits) {
  if (text.starts_with("0b") && leading_digits(text.substr(2)) > 0)
    return 2 + leading_digits(text.substr(2));
  size_t end = leading_digits(text);
  bool may_group = end > 0 && end <= 3 && text[0] != '0';
  while (end < text.size()) {
    const size_t following = leading_digits(text.substr(end + 1));
    const bool is_mark = text[end] == '.' || (text[end] == ',' && digits == Digits::Joined);
    const bool is_gap =
        text[end] == '\'' || text[end] == '_' || (text[end] == ' ' && digits == Digits::Joined);
    if (!(is_mark && following > 0) && !(is_gap && may_group && following == 3)) break;
    may_group &= is_gap;
    end += 1 + following;
  }
  if (digits == Digits::Joined && !is_numeral(text.substr(0, end)))
    return numeral_length(text, Digits::Parted);
  if (!text.substr(end).starts_with('e')) return end;
  const size_t start = end + (text.substr(end + 1, 1).find_first_of("+-") == 0 ? 2 : 1);
  const size_t exponent = leading_digits(text.substr(start));
  return exponent > 0 ? start + exponent : end;
}

size_t sign_length(std::string_view text) {
  for (const std::string_view sign :
       {"-->", "==>", "<=>", "<->", "...", "->", "=>", ">=", "<=", "!=", "==", "||", "..", "--"}) {
    if (text.starts_with(sign)) return sign.size();
  }
  return character_at(text).length;
}

Token first_token(std::string_view text, bool follows_a_term, Digits digits) {
  const auto take = [&](Token::Kind kind, size_t length) {
    return Token{kind, std::string(text.substr(0, length))};
  };
  if (is_digit(text[0]) || (text[0] == '.' && !follows_a_term && leading_digits(text.substr(1))))
    return take(Token::Number, numeral_length(text, digits));
  if (character_at(text).is_letter) return take(Token::Word, word_length(text));
  if (contains("([{", text.substr(0, 1))) return take(Token::Open, 1);
  if (contains(")]}", text.substr(0, 1))) return take(Token::Close, 1);
  return take(Token::Sign, sign_length(text));
}

/// Gaps include quotes, the hyphen of "4-way", the base of "101_2" and the prefix of "__local".
size_t gap_length(std::string_view text, const Token* glued_to) {
  if (contains(" \t\r'", text.substr(0, 1))) return 1;
  const bool after_term = glued_to && glued_to->kind <= Token::Word;
  if (after_term && text.starts_with("_2")) return 2;
  if (text[0] == '_') {
    const size_t end = std::min(text.find_first_not_of('_'), text.size());
    return after_term || (end < text.size() && (is_letter(text[end]) || is_digit(text[end]))) ? end
                                                                                              : 0;
  }
  if (text[0] != '-' || !after_term || text.size() < 2 || !is_letter(text[1])) return 0;
  return glued_to->kind == Token::Word || word_length(text.substr(1)) > 2 ? 1 : 0;
}

}  // namespace

bool Token::is(std::string_view texts) const {
  for (size_t at = texts.find(text); !text.empty() && at != std::string_view::npos;
       at = texts.find(text, at + 1)) {
    const size_t end = at + text.size();
    if ((at == 0 || texts[at - 1] == '|') && (end == texts.size() || texts[end] == '|'))
      return !contains(text, "|");
  }
  return false;
}

Tokens split_tokens(std::string_view text, Digits digits) {
  const std::string plain = without_markup(text);
  Tokens tokens;
  bool is_glued = false;
  for (std::string_view rest = plain; !rest.empty();) {
    if (const size_t gap = gap_length(rest, is_glued ? &tokens.back() : nullptr)) {
      rest.remove_prefix(gap);
      is_glued = false;
      continue;
    }
    // Once a comma has separated two numbers of "3,4,8,10", the others do too.
    const bool is_in_run = is_glued && tokens.back().text == "," && tokens.back().is_glued &&
                           tokens[tokens.size() - 2].kind == Token::Number;
    const bool is_argument =
        token_at(tokens, tokens.size() - 2).is("min|max") && tokens.back().is("(");
    const bool follows_a_term = is_glued && tokens.back().kind <= Token::Word;
    tokens.push_back(
        first_token(rest, follows_a_term, is_in_run || is_argument ? Digits::Parted : digits));
    tokens.back().is_glued = is_glued;
    rest.remove_prefix(tokens.back().text.size());
    is_glued = tokens.back().text != "\n";
  }
  return tokens;
}

const Token& token_at(const Tokens& tokens, size_t at) {
  static const Token nothing{.sense = Sense::LineEnd};
  return at < tokens.size() ? tokens[at] : nothing;
}

size_t after_brackets(const Tokens& tokens, size_t open) {
  // Without a limit, nested brackets would take quadratic time.
  constexpr int kMostDepth = 16;
  size_t at = open;
  for (int depth = 0; token_at(tokens, at).sense != Sense::LineEnd;) {
    depth += tokens[at].kind == Token::Open ? 1 : tokens[at].kind == Token::Close ? -1 : 0;
    ++at;
    if (depth == 0 || depth > kMostDepth) break;
  }
  return at;
}

}  // namespace warpmark::submission
