// sum     = product {("+" | "-" | "to") product}
// product = factor {("*" | "/" | "mod") factor}
// factor  = power [unit] | time
// time    = numeral ":" numeral unit | numeral unit ["and"] numeral unit
// power   = primary ["^" primary]
// primary = ["-"] numeral | number words | "(" sum ")" | function "(" sum {"," sum} ")" | name
#include "submission/grammar/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "submission/grammar/operands.hpp"
#include "submission/grammar/vocabulary.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr size_t kMostTermTokens = 200;
constexpr int kMostTermDepth = 12;
constexpr Amount kUnknownAmount{std::numeric_limits<double>::quiet_NaN()};
constexpr std::string_view kFunctions = "ceil|floor|round|sqrt|log|log2|log_2|ld|min|max";

Amount value_of_call(const Token& name, const std::vector<Amount>& arguments) {
  constexpr double kSlack = 1e-9;
  Amount value = arguments.front();
  if (name.is("min|max")) {
    for (const Amount& argument : arguments) {
      const Amount next = in_unit_of(argument, value);
      value = in_unit_of(value, next);
      if (std::isnan(next.number) || (next.number < value.number) == name.is("min")) value = next;
    }
    return value;
  }
  if (arguments.size() > 1 || (value.unit && value.unit->dimension != models::kNumber))
    return kUnknownAmount;
  const double number = value.number * value.unit.value_or(models::Unit{}).scale;
  if (name.is("ceil")) return {std::ceil(number - kSlack)};
  if (name.is("floor")) return {std::floor(number + kSlack)};
  if (name.is("round")) return {std::round(number)};
  if (name.is("sqrt")) return {std::sqrt(number)};
  return name.is("log2|log_2|ld") ? Amount{std::log2(number)} : kUnknownAmount;
}

/// "n", "tw" and "t_copy" are names in a formula, where "faster" is prose.
bool looks_like_name(const Token& token) {
  return token.is_content() && (token.text.size() <= 2 || contains(token.text, "_") ||
                                std::ranges::any_of(token.text, is_digit));
}

class TermParser {
 public:
  TermParser(const Tokens& tokens, size_t first, const TermRules& rules)
      : tokens_(tokens), rules_(rules), first_(first), at_(first) {}

  std::optional<Term> read() {
    const std::optional<Amount> amount = sum();
    if (!amount || (at_ == first_ + 1 && term_.operands.empty())) return std::nullopt;
    term_.amount = *amount;
    term_.end = at_;
    if (operators_.empty()) return term_;
    term_.form = operators_ == "/" && term_.names.empty() ? Term::Fraction : Term::Calculation;
    return term_;
  }

 private:
  using Value = std::optional<Amount>;

  const Token& peek(size_t ahead = 0) const {
    return token_at(tokens_, at_ + ahead < first_ + kMostTermTokens ? at_ + ahead : tokens_.size());
  }

  Value attempt(size_t start, Value (TermParser::*rule)()) {
    const auto before = std::tuple(at_, term_.operands.size(), term_.names.size(), operators_);
    at_ = start;
    const Value value = (this->*rule)();
    if (value) return value;
    at_ = std::get<0>(before);
    term_.operands.resize(std::get<1>(before));
    term_.names.resize(std::get<2>(before));
    operators_ = std::get<3>(before);
    return value;
  }

  bool is_equals_ahead() const {
    size_t ahead = 0;
    while (!peek(ahead).ends_clause() || peek(ahead).is("-")) ++ahead;
    return peek(ahead).sense == Sense::Equals;
  }

  /// Returns the offset of the operator after a description, as in "377 (right edge) + 62".
  size_t past_description() const {
    size_t ahead = 0;
    while (true) {
      const Token& token = peek(ahead);
      if (token.kind == Token::Open && peek(ahead + 1).kind == Token::Word) {
        while (peek(ahead).kind != Token::Close && peek(ahead).sense != Sense::LineEnd) ++ahead;
      } else if (token.is("/") && ahead > 0 && peek(ahead + 1).kind == Token::Word) {
        ++ahead;
      } else if (token.kind != Token::Word || token.sense > Sense::Per ||
                 token.is("x|times|mal|plus|minus|mod|xor|to|out of")) {
        break;
      }
      ++ahead;
    }
    const bool is_plain = ahead == 1 && !peek(ahead).is("-|to");
    const bool goes_on =
        peek(ahead + 1).kind == Token::Number || peek(ahead + 1).kind == Token::Open;
    return ahead > 0 && goes_on && (is_plain || is_equals_ahead()) ? ahead : 0;
  }

  /// Many operator signs and words also occur in prose, so the context decides.
  bool is_operator(size_t ahead, const Amount& left) const {
    const Token& sign = peek(ahead);
    const Token& next = peek(ahead + 1);
    const bool before_number = next.kind == Token::Number;
    const bool is_even = sign.is_glued == next.is_glued;
    const bool before_formula =
        before_number || next.kind == Token::Open || next.is(kFunctions) || looks_like_name(next);
    const bool is_share = rules_.unit.dimension == models::kNumber && rules_.unit.scale != 1;
    if (!rules_.has_operators) return false;
    if (sign.is("-"))
      return before_formula &&
             (at_ > first_ + 1 || !peek_back().is_content() || looks_like_name(peek_back()));
    if (sign.is("x")) return before_formula && is_even;
    if (sign.is("/")) return before_number || next.kind == Token::Open || !left.unit;
    if (sign.is(":|%"))
      return before_number && is_even && !std::isnan(left.number) && !(sign.is("%") && is_share);
    if (sign.is("of|out of"))
      return before_number && is_share && !left.unit && !std::isnan(left.number);
    if (sign.is("to|bis|..|...|times|mal|plus|minus"))
      return before_number && !term_.operands.empty();
    return sign.is("+|*|mod|xor");
  }

  const Token& peek_back() const { return token_at(tokens_, at_ - 1); }

  Value sum() {
    Value left = product();
    while (left) {
      const size_t ahead = past_description();
      const Token& sign = peek(ahead);
      if (!sign.is("+|-|plus|minus|xor|to|bis|..|...") || !is_operator(ahead, *left)) break;
      const Value right = attempt(at_ + ahead + 1, &TermParser::product);
      if (!right) break;
      operators_ += '+';
      const Amount added = in_unit_of(*right, *left);
      left = in_unit_of(*left, added);
      left->number += sign.is("+|plus")    ? added.number
                      : sign.is("-|minus") ? -added.number
                                           : kUnknownAmount.number;
    }
    return left;
  }

  Value product() {
    Value left = factor();
    while (left) {
      const size_t ahead = past_description();
      const Token& sign = peek(ahead);
      if (!sign.is("*|x|times|mal|/|:|of|out of|mod|%") || !is_operator(ahead, *left)) break;
      const Value right = attempt(at_ + ahead + 1, &TermParser::factor);
      if (!right) break;
      if (sign.is("mod|%")) {
        operators_ += '%';
        left->number = std::fmod(left->number, right->number);
      } else if (sign.is("*|x|times|mal")) {
        operators_ += '*';
        left = product_of(*left, *right, 1);
      } else {
        operators_ += '/';
        const bool is_unit_of_both =
            !left->unit && right->unit && right->unit->dimension == rules_.unit.dimension &&
            (rules_.unit.dimension != models::kNumber || rules_.unit.scale != 1);
        left = is_unit_of_both ? Amount{left->number / right->number, right->unit}
                               : product_of(*left, *right, -1);
      }
    }
    return left;
  }

  Value factor() {
    const size_t operands = term_.operands.size();
    Value value = power();
    if (!value || term_.operands.size() == operands) return value;
    const bool is_time = rules_.unit.dimension == models::kTime;
    // Unless a time is expected, "min" is a minimum and "h" a name.
    const bool is_no_unit =
        (peek().is("x|times|%") && is_operator(0, *value)) || (peek().is("min|h") && !is_time);
    if (!value->unit && !is_no_unit && rules_.has_units) {
      value->unit = take_unit(tokens_, at_);
      if (is_time && take_rest_of_time(tokens_, at_, *value, rules_.convention)) term_.step = 0;
    }
    if (term_.operands.size() == operands + 1) term_.operands.back() = *value;
    return value;
  }

  Value power() {
    Value value = primary();
    if (!value || !peek().is("^")) return value;
    const size_t operands = term_.operands.size();
    const Value exponent = attempt(at_ + 1, &TermParser::primary);
    if (!exponent) return value;
    term_.operands.resize(operands);
    if (std::isnan(exponent->number) || value->unit) return kUnknownAmount;
    return Amount{std::pow(value->number, exponent->number)};
  }

  Value primary() {
    if (depth_ == kMostTermDepth) return std::nullopt;
    ++depth_;
    const Value value = peek().kind == Token::Open   ? in_brackets()
                        : peek().kind == Token::Word ? word()
                                                     : numeral();
    --depth_;
    return value;
  }

  Value in_brackets() {
    const Value value = attempt(at_ + 1, &TermParser::sum);
    if (!value || peek().kind != Token::Close) return std::nullopt;
    ++at_;
    return value;
  }

  Value arguments() {
    const Token& name = peek_back();
    std::vector<Amount> values;
    if (peek().kind != Token::Open) {
      const Value value = primary();
      return value ? Value(value_of_call(name, {*value})) : value;
    }
    do {
      const Value value = attempt(at_ + 1, &TermParser::sum);
      if (!value) return value;
      values.push_back(*value);
    } while (peek().is(",|;"));
    if (peek().kind != Token::Close) return std::nullopt;
    ++at_;
    return value_of_call(name, values);
  }

  Value word() {
    const Token& token = peek();
    if (const auto number = take_number_words(tokens_, at_)) {
      term_.form = Term::Spelled;
      return term_.operands.emplace_back(Amount{*number});
    }
    if (!token.is_content() || !rules_.has_operators) return std::nullopt;
    // "S(12)" and "grid[0] =" are values of names, and "speedup(9.6)" is a remark.
    const bool is_subscript =
        peek(1).is_glued && (looks_like_name(token) || peek(4).sense == Sense::Equals);
    const bool is_call = peek(1).kind == Token::Open ? token.is(kFunctions) || is_subscript
                                                     : token.is("sqrt|log|log2|log_2");
    if (is_call) {
      const Value value = attempt(at_ + 1, &TermParser::arguments);
      if (value) operators_ += 'f';
      if (value) return value;
    }
    ++at_;
    term_.names.push_back(token.text);
    return kUnknownAmount;
  }

  Value numeral() {
    const bool is_signed = peek().is("-") && peek(1).is_glued &&
                           !(at_ == first_ && peek().is_glued && peek_back().kind <= Token::Word);
    const Token& digits = peek(is_signed ? 1 : 0);
    if (digits.kind != Token::Number) return std::nullopt;
    at_ += is_signed ? 2 : 1;
    const double scale = take_scale();
    double number = value_of_numeral(digits.text, scale == 1 ? rules_.convention : Convention{});
    term_.step =
        step_of_numeral(digits.text, scale == 1 ? rules_.convention : Convention{}) * scale;
    number = (number + take_proper_fraction()) * (is_signed ? -scale : scale);
    term_.operands.push_back({number});
    if (!peek().is_glued || peek().kind != Token::Word || peek().is("x")) return Amount{number};
    if (peek().is("st|nd|rd|th|te|ten|er|eme|o")) {
      term_.form = Term::Spelled;
      ++at_;
      return Amount{number};
    }
    // "3f" is a product, and "1a" a question.
    size_t end = at_;
    if (!looks_like_name(peek()) || take_unit(tokens_, end) || !rules_.has_operators)
      return Amount{number};
    term_.names.push_back(tokens_[at_++].text);
    operators_ += '*';
    return kUnknownAmount;
  }

  /// Returns the factor that "x 10^15" or "million" stands for, or 1.
  double take_scale() {
    if (const auto word = number_word(peek().text); word && word->kind == NumberWord::Scale) {
      ++at_;
      return word->value;
    }
    if (!peek().is("x|*") || !peek(1).is("10") || !peek(2).is("^")) return 1;
    const size_t operands = term_.operands.size();
    const Value exponent = attempt(at_ + 3, &TermParser::primary);
    term_.operands.resize(operands);
    return exponent ? std::pow(10.0, exponent->number) : 1;
  }

  /// Returns the fraction of a mixed number such as "33 1/3", or 0.
  double take_proper_fraction() {
    if (!rules_.has_operators || !peek().is("1|2|3") || !peek(1).is("/") ||
        !peek(2).is("2|3|4|8") || peek().text >= peek(2).text)
      return 0;
    at_ += 3;
    return value_of_numeral(tokens_[at_ - 3].text, {}) /
           value_of_numeral(tokens_[at_ - 1].text, {});
  }

  const Tokens& tokens_;
  const TermRules& rules_;
  const size_t first_;
  size_t at_;
  int depth_ = 0;
  Term term_;
  std::string operators_;
};

}  // namespace

std::optional<Term> read_term(const Tokens& tokens, size_t first, const TermRules& rules) {
  return TermParser(tokens, first, rules).read();
}

}  // namespace warpmark::submission
