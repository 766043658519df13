#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "marking/checks/comparison.hpp"
#include "support/text.hpp"

namespace warpmark::checks::output_kind {
namespace {

constexpr size_t kMostShown = 4;

struct Token {
  std::string_view text;
  std::optional<double> number;
  int line = 1;

  bool is_whole() const {
    return number && text.find_first_not_of("+-0123456789") == std::string_view::npos;
  }
  /// Integers are also compared by their digits, since they may have more than a double holds.
  std::string_view digits() const {
    return text.substr(std::min(text.find_first_not_of("+-0"), text.size()));
  }
};

bool is_in_word(char c) {
  return is_letter(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

/// A + or - directly after a digit, as in 3-4, is not a sign.
Token token_at(std::string_view text, bool may_have_sign) {
  const size_t signs = may_have_sign && (text[0] == '+' || text[0] == '-') ? 1 : 0;
  const char* const begin = text.data() + signs;
  const char* const last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(begin, last, value);
  // "inf" and "nan" also begin ordinary words.
  if (end != begin && *begin != '-' && !(is_letter(*begin) && end != last && is_in_word(*end))) {
    if (error != std::errc{}) value = std::strtod(std::string(begin, end).c_str(), nullptr);
    // A full stop after a number belongs to the sentence.
    const size_t length = signs + (end - begin) - (end[-1] == '.' ? 1 : 0);
    return {text.substr(0, length), text[0] == '-' ? -value : value};
  }
  const auto length = std::ranges::find_if_not(text, is_in_word) - text.begin();
  return {text.substr(0, std::max<size_t>(length, 1))};
}

class Output {
 public:
  explicit Output(const Setup& setup)
      : tolerance_(setup), numbers_only_(setup.node.flag("numbers_only", false)) {}

  std::string flaw_of(const evidence::Run& reference) const {
    const std::vector<Token> tokens = tokens_of(reference);
    if (tokens.empty()) return numbers_only_ ? "it prints no number" : "it prints nothing";
    const auto is_nan = [](const Token& token) {
      return token.number && std::isnan(*token.number);
    };
    return std::ranges::any_of(tokens, is_nan) ? "it prints NaN" : "";
  }

  std::optional<Difference> compare(const evidence::Run& run,
                                    const evidence::Run& reference) const {
    const std::vector<Token> own = tokens_of(run);
    const std::vector<Token> wanted = tokens_of(reference);
    std::vector<size_t> wrong;
    for (size_t i = 0; i < std::min(own.size(), wanted.size()); ++i) {
      if (!agree(own[i], wanted[i])) wrong.push_back(i);
    }
    const std::string things = numbers_only_ ? "numbers" : "numbers, words and signs";
    if (own.size() != wanted.size()) {
      const size_t first = wrong.empty() ? std::min(own.size(), wanted.size()) : wrong.front();
      const auto from_there = [&](const std::vector<Token>& tokens) {
        return first < tokens.size() ? shown(tokens[first]) : "nothing more";
      };
      return Difference{
          fmt::format("the output has {} {} in place of {}", own.size(), things, wanted.size()),
          from_there(wanted), from_there(own)};
    }
    if (wrong.empty()) return std::nullopt;
    Difference difference{
        fmt::format("the output is wrong in {} of its {} {}", wrong.size(), own.size(), things)};
    wrong.resize(std::min(wrong.size(), kMostShown));
    for (const size_t i : wrong) {
      const char* separator = i == wrong.front() ? "" : ", ";
      difference.expected += separator + shown(wanted[i]);
      difference.observed += separator + shown(own[i]);
    }
    if (wanted[wrong.front()].number && !wanted[wrong.front()].is_whole())
      difference.expected += tolerance_.in_words();
    return difference;
  }

 private:
  static std::string shown(const Token& token) {
    return fmt::format("'{}' in line {}", printable(token.text, 40), token.line);
  }

  std::vector<Token> tokens_of(const evidence::Run& run) const {
    const std::string_view text = run.outcome.output;
    std::vector<Token> tokens;
    int line = 1;
    for (size_t at = 0; at < text.size();) {
      if (trim(text.substr(at, 1)).empty()) {
        line += text[at++] == '\n' ? 1 : 0;
        continue;
      }
      Token token = token_at(text.substr(at), at == 0 || !is_digit(text[at - 1]));
      token.line = line;
      at += token.text.size();
      if (token.number || !numbers_only_) tokens.push_back(token);
    }
    return tokens;
  }

  bool agree(const Token& own, const Token& wanted) const {
    if (!own.number || !wanted.number) return own.text == wanted.text;
    if (own.is_whole() && wanted.is_whole())
      return *own.number == *wanted.number && own.digits() == wanted.digits();
    return tolerance_.admits(*own.number, *wanted.number);
  }

  Tolerance tolerance_;
  bool numbers_only_;
};

ProgramCheck make(const Setup& setup) {
  const Output output(setup);
  return comparison(setup, "wrong-output",
                    {[output](const evidence::Run& reference) { return output.flaw_of(reference); },
                     [output](const evidence::Run& run, const evidence::Run& reference) {
                       return output.compare(run, reference);
                     }});
}

const Registration kKind(
    {.name = "output",
     .description = "The program's standard output matches the reference's, apart from spacing.",
     .settings = comparison_settings({{"numbers_only", spec::Shape::Flag,
                                       "If true, only the numbers are compared, and not the text "
                                       "between them. The default is false."}}),
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::output_kind
