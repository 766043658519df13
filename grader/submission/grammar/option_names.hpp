#pragma once

#include <set>
#include <vector>

#include "submission/answers/choices.hpp"
#include "submission/grammar/tokens.hpp"

namespace warpmark::submission {

/// Matches tokens to an option by its label, or by enough of its text in the right order.
class OptionNames {
 public:
  struct Naming {
    /// The set has several options for "acd", and is empty if nothing matches.
    std::set<size_t> options;
    size_t end = 0;
  };

  OptionNames(const std::vector<Option>& options, bool several);

  Naming naming_at(const Tokens& tokens, size_t first) const;
  const Tokens& text_of(size_t option) const { return texts_[option]; }

 private:
  /// The greater of two matches is the better one.
  struct Match {
    size_t end = 0;
    bool is_label = false;
    bool is_unbroken = false;
    auto operator<=>(const Match&) const = default;
  };

  bool is_noted(const Token& token) const;
  size_t end_of_label(const Tokens& tokens, size_t first, size_t option) const;
  Match match_with_text(const Tokens& tokens, size_t first, size_t option) const;
  std::set<size_t> other_spelling(const Token& word) const;

  std::vector<std::string> labels_;
  std::vector<Tokens> texts_;
  bool several_;
};

}  // namespace warpmark::submission
