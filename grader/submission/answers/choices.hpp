#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

/// Choices as people type them: "b", "(B) Global memory", "[a, c]", "- [x] shared", "a: yes".
namespace warpmark::submission {

struct Option {
  std::string label;
  std::string text;
};

struct TypedChoice {
  /// Places among the options, from 0.
  std::set<size_t> ticked;
  /// Unless empty, why a person has to read it.
  std::string doubt;
  /// An unknown word beside an option. With one, a choice that is not right may have been misread.
  std::string passed_over;
};

TypedChoice read_choice(std::string_view text, const std::vector<Option>& options, bool several);

}  // namespace warpmark::submission
