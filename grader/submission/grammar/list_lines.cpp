#include "submission/grammar/list_lines.hpp"

#include <algorithm>
#include <cmath>

#include "submission/grammar/occurrences.hpp"
#include "submission/grammar/vocabulary.hpp"

namespace warpmark::submission {
namespace {

bool is_number(const Token& token) { return token.kind == Token::Number; }

bool is_same_label(std::string_view one, std::string_view other) {
  return one == other || value_in_binary(one) == value_of_numeral(other, {}) ||
         value_of_numeral(one, {}) == value_in_binary(other);
}

class LineCleaner {
 public:
  LineCleaner(const Tokens& tokens, const TermRules& rules) : tokens_(tokens), rules_(rules) {}

  ListLines read() {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      while (token_at(tokens_, at).is("-|*|--") && !is_minus(at)) ++at;
      Tokens& line = list_.lines.emplace_back();
      numbers_.clear();
      while (token_at(tokens_, at).sense != Sense::LineEnd) {
        if (const size_t end = end_of_aside(at); end > at) {
          leave_out(std::exchange(at, end), end);
          continue;
        }
        line.push_back(tokens_[at++]);
        if (is_number(line.back())) numbers_.push_back(line.back().text);
        if (line.back().sense == Sense::Colon) numbers_.clear();
        has_entry_ |= !numbers_.empty();
      }
    }
    return std::move(list_);
  }

 private:
  bool is_minus(size_t at) const {
    return is_number(token_at(tokens_, at + 1)) && token_at(tokens_, at + 1).is_glued;
  }

  bool starts_sentence(size_t at) const {
    const auto is_word = [&](size_t ahead) {
      return token_at(tokens_, at + ahead).kind == Token::Word;
    };
    if (!is_word(1) || !is_word(2) || tokens_[at + 1].is_glued) return false;
    return tokens_[at].is(".|-|--|—") ||
           (tokens_[at].is(",|;") && is_word(3) && tokens_[at + 1].sense != Sense::Preposition &&
            !tokens_[at + 1].ends_clause());
  }

  /// Matches the "= 2432" of a whole answer "32 x 76 = 2432".
  bool starts_product(size_t at) const {
    return tokens_[at].sense == Sense::Equals && numbers_.size() == 2 && tokens_[at - 2].is("x") &&
           std::count_if(tokens_.begin(), tokens_.end(), is_number) == 3;
  }

  /// Returns the end of the remark or reason that starts at `at`, or `at` if none does.
  size_t end_of_aside(size_t at) const {
    if ((tokens_[at].sense == Sense::Because && has_entry_) ||
        (!numbers_.empty() && (starts_sentence(at) || starts_product(at)))) {
      while (token_at(tokens_, at).sense != Sense::LineEnd) ++at;
      return at;
    }
    if (tokens_[at].kind != Token::Open || numbers_.empty()) return at;
    const Token& previous = tokens_[at - 1];
    if (previous.ends_clause() || previous.kind == Token::Open ||
        previous.is("*|/|+|x|^|max|min|ceil|floor|dim3"))
      return at;
    const size_t end = after_brackets(tokens_, at);
    if (previous.is_content() && token_at(tokens_, end).sense == Sense::Equals) return at;
    const Tokens inside(tokens_.begin() + at + 1, tokens_.begin() + end);
    const size_t numbers = std::ranges::count_if(inside, is_number);
    const bool has_prose = std::ranges::any_of(inside, [&](const Token& token) {
      return (token.kind == Token::Word && !(rules_.has_units && models::parse_unit(token.text))) ||
             token.is("+|*|=");
    });
    // Brackets also hold rows: "(4 2) (7 3)", "1 (4, 2, 5)", "a (0, 1) b (0, 2)".
    const bool is_row = previous.kind == Token::Close || numbers > numbers_.size() ||
                        (previous.is_content() && !rules_.has_units && numbers > 1);
    return has_prose || numbers == 0 || !is_row ? end : at;
  }

  void leave_out(size_t first, size_t end) {
    const Tokens aside(tokens_.begin() + first + 1, tokens_.begin() + end);
    std::vector<Term> terms;
    const std::vector<Occurrence> occurrences = read_occurrences(aside, [&](size_t at) {
      const std::optional<Term> term = read_term(aside, at, rules_);
      return term ? terms.emplace_back(*term).end : at;
    });
    list_.lost_numbers |= !occurrences.empty() && tokens_[first].kind != Token::Open;
    // Numbers with no known word to explain them are a second try: "10 (11)", "10 (ehkä 11)".
    bool is_bare = tokens_[first].sense != Sense::Because &&
                   tokens_[first].sense != Sense::Equals && !only_explains(aside) &&
                   !has_sense(aside, Sense::Thing) && !has_sense(aside, Sense::Preposition) &&
                   !has_sense(aside, Sense::Equals) && !has_sense(aside, Sense::Colon);
    const bool is_conditional =
        tokens_[first].sense != Sense::Because &&
        may_state_condition({tokens_.begin() + first, tokens_.begin() + end});
    for (size_t i = 0; i < occurrences.size(); ++i) {
      const size_t place = numbers_.size() + i - occurrences.size();
      const bool is_restated = place < numbers_.size() &&
                               is_same_label(aside[occurrences[i].first].text, numbers_[place]);
      is_bare &= content_words(occurrences[i].after) == 0;
      const bool is_same_kind =
          terms[i].form == Term::Numeral &&
          (!terms[i].amount.unit || terms[i].amount.unit->dimension == rules_.unit.dimension);
      list_.has_rival |=
          !occurrences[i].is_denied && !is_restated &&
          (occurrences[i].is_offered || ((is_bare || is_conditional) && is_same_kind));
    }
  }

  const Tokens& tokens_;
  const TermRules& rules_;
  ListLines list_;
  /// These are the current line's numbers after its label.
  std::vector<std::string> numbers_;
  bool has_entry_ = false;
};

}  // namespace

ListLines list_lines(const Tokens& tokens, const TermRules& rules) {
  return LineCleaner(tokens, rules).read();
}

std::vector<Tokens> without_working(std::vector<Tokens> lines) {
  bool has_working = false;
  for (Tokens& line : lines) {
    const auto colon = std::ranges::find(line, Sense::Colon, &Token::sense);
    const auto start = colon == line.end() ? line.begin() : colon + 1;
    auto result = start;
    bool is_worked = false;
    for (auto token = start; token != line.end(); ++token) {
      is_worked |= token->is("+|*|/|mod|max|ceil|floor") || token->kind == Token::Close;
      const bool opens = token + 1 != line.end() && token[1].kind == Token::Open;
      // On several lines, each may be a step of the working or a row of the result.
      const bool leads_on =
          lines.size() == 1 && (token->sense == Sense::Arrow || token->is("gives|yields"));
      if (token->sense == Sense::So || ((token->sense == Sense::Equals || leads_on) && is_worked) ||
          (token->sense == Sense::Arrow && opens))
        result = token + 1;
    }
    const bool has_alternative = std::any_of(start, result, [](const Token& token) {
      return token.sense == Sense::Or || token.sense == Sense::Maybe;
    });
    if (has_alternative) return {};
    has_working |= result != start;
    line.erase(start, result);
  }
  return has_working ? lines : std::vector<Tokens>{};
}

}  // namespace warpmark::submission
