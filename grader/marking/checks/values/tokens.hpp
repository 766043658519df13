#pragma once

#include <functional>

#include "marking/checks/values/difference.hpp"

namespace warpmark::checks {

struct Token {
  std::string_view text;
  std::optional<double> number;
  size_t line = 1;
};

/// Tokens reads a text as numbers, words and signs, one at a time.
class Tokens {
 public:
  /// In a Table, a line's end is a token too, and quotes are not.
  enum Style { Words, NumbersOnly, Table };

  Tokens(std::string_view text, Style style) : text_(text), style_(style) {}
  std::optional<Token> next();

 private:
  std::string_view text_;
  Style style_;
  size_t at_ = 0;
  size_t line_ = 1;
  bool is_in_line_ = false;
};

/// Returns why the text cannot be what is expected ("nothing", "no number" or "NaN"), or "".
std::string lack_in(std::string_view text, Tokens::Style style);

/// `subject` is "the output", or a file's name in quotes. The tolerance depends on the count of
/// numbers.
std::optional<Difference> compare_texts(const std::string& subject, std::string_view own,
                                        std::string_view wanted, Tokens::Style style,
                                        const std::function<Tolerance(size_t count)>& tolerance_for,
                                        double& used);

}  // namespace warpmark::checks
