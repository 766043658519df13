#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warpmark::submission {

struct Option {
  std::string label;
  std::string text;
};

struct TypedChoice {
  /// The indices into the options start at 0.
  std::set<size_t> ticked;
  /// A non-empty doubt says why a person has to read the answer.
  std::string doubt;
  /// If this unknown word is set, a choice that seems wrong may have been misread.
  std::string passed_over;
};

TypedChoice read_choice(std::string_view text, const std::vector<Option>& options, bool several);

}  // namespace warpmark::submission
