#include "submission/grammar/option_names.hpp"

#include <algorithm>

#include "submission/grammar/vocabulary.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

std::string run_together(const Tokens& tokens, size_t first, size_t end) {
  std::string text;
  for (size_t at = first; at < end; ++at) text += tokens[at].text;
  std::erase_if(text, [](char c) { return c == ' ' || c == '_'; });
  return text;
}

bool is_denial(const Token& token) { return token.sense == Sense::Not || token.sense == Sense::No; }

}  // namespace

OptionNames::OptionNames(const std::vector<Option>& options, bool several) : several_(several) {
  for (const Option& option : options) {
    const Tokens label = read_tokens(option.label, Digits::Parted);
    labels_.push_back(run_together(label, 0, label.size()));
    texts_.push_back(read_tokens(option.text, Digits::Parted));
  }
}

/// Signs such as < count when texts are compared, since options may differ only in them.
bool OptionNames::is_noted(const Token& token) const {
  if (token.kind == Token::Sign) return !token.is(",|;|.|!|-|--|/|:|\n|&|?");
  if (token.kind != Token::Word) return token.kind == Token::Number;
  return token.is_content() || is_denial(token) || std::ranges::count(labels_, token.text) > 0;
}

size_t OptionNames::end_of_label(const Tokens& tokens, size_t first, size_t option) const {
  constexpr size_t kMostLabelTokens = 4;
  for (size_t end = first + 1; end <= std::min(tokens.size(), first + kMostLabelTokens); ++end) {
    const std::string typed = run_together(tokens, first, end);
    if (end == first + 1 ? is_same_word(typed, labels_[option]) : typed == labels_[option])
      return end;
  }
  return first;
}

OptionNames::Match OptionNames::match_with_text(const Tokens& tokens, size_t first,
                                                size_t option) const {
  constexpr size_t kMostLeftOut = 3;
  const Tokens& text = texts_[option];
  const auto is_noted = [&](const Token& token) { return this->is_noted(token); };
  size_t end = first;
  size_t place = 0;
  Tokens matched;
  bool is_unbroken = true;
  for (size_t at = first; at < tokens.size(); ++at) {
    const Token& typed = tokens[at];
    const auto is_it = [&](const Token& word) {
      return is_same_word(word.text, typed.text) || (is_denial(word) && is_denial(typed));
    };
    if (!is_noted(typed)) {
      // Other tokens may intervene, but separators only where the option's text has them too.
      const bool is_next = place < text.size() && is_it(text[place]);
      const bool parts = typed.kind != Token::Word || typed.sense > Sense::Preposition;
      if (!is_next && (at == first || (parts && !typed.is("and|/|\n|-")))) break;
      place += is_next;
      if (is_next && end == at && typed.kind == Token::Close) end = at + 1;
      continue;
    }
    const auto found = std::find_if(text.begin() + place, text.end(), is_it);
    if (found == text.end()) break;
    const size_t left_out = std::count_if(text.begin() + place, found, is_noted);
    const bool is_parted = at > end && tokens[at - 1].ends_clause() && !tokens[at - 1].is("\n");
    if (!matched.empty() && left_out > (is_parted ? 0 : kMostLeftOut)) break;
    is_unbroken &= matched.empty() || left_out == 0;
    matched.push_back(typed);
    place = found + 1 - text.begin();
    end = at + 1;
  }
  // A third of the text suffices, but not the % of "100 %" alone, nor a part without its "not".
  const auto is_telling = [](const Token& word) {
    return !is_denial(word) && !word.is("%|<|>|=|==") &&
           (word.kind != Token::Word || word.text.size() > 1);
  };
  const bool is_enough =
      (matched.size() >= 3 || 3 * std::ssize(matched) >= std::ranges::count_if(text, is_noted)) &&
      std::ranges::any_of(matched, is_telling);
  const bool keeps_denial =
      std::ranges::any_of(matched, is_denial) == std::ranges::any_of(text, is_denial);
  return {is_enough && keeps_denial ? end : first, false, is_unbroken};
}

/// Accepts "true" for "yes", a misspelt label, and a run such as "acd", but not the word "bad".
std::set<size_t> OptionNames::other_spelling(const Token& word) const {
  std::set<size_t> options;
  const auto add = [&](const std::string& label) {
    const size_t option = std::ranges::find(labels_, label) - labels_.begin();
    if (option < labels_.size()) options.insert(option);
    return option < labels_.size();
  };
  if (word.is("yes|y|true|ja|✓|✔") && (add("yes") || add("true"))) return options;
  if (word.is("no|n|false|nein") && (add("no") || add("false"))) return options;
  for (size_t option = 0; option < labels_.size(); ++option) {
    if (word.is_content() && is_misspelling(word.text, labels_[option])) options.insert(option);
  }
  if (options.size() == 1) return options;
  options.clear();
  const bool ascends =
      std::ranges::adjacent_find(word.text, std::greater_equal{}) == word.text.end();
  const bool is_run = several_ && ascends && word.is_content() &&
                      std::ranges::all_of(word.text, [&](char letter) { return add({letter}); });
  return is_run ? options : std::set<size_t>{};
}

OptionNames::Naming OptionNames::naming_at(const Tokens& tokens, size_t first) const {
  Match best{first, true, true};
  std::set<size_t> fitting;
  for (size_t option = 0; option < labels_.size(); ++option) {
    const Match match = std::max(Match{end_of_label(tokens, first, option), true, true},
                                 match_with_text(tokens, first, option));
    if (match.end == first || match < best) continue;
    if (match > best) fitting.clear();
    best = match;
    fitting.insert(option);
  }
  if (fitting.size() == 1) return {fitting, best.end};
  std::set<size_t> options = other_spelling(tokens[first]);
  const size_t end = first + !options.empty();
  return {std::move(options), end};
}

}  // namespace warpmark::submission
