#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"

namespace warpmark::submission {

struct TypedList {
  /// An entry's number is NaN for a gap, written as "?" or "_".
  using Entry = Amount;
  struct Row {
    std::string label;
    std::vector<Entry> entries;
    /// The row's single entry stands for all of its entries, as in "37 on all nodes".
    bool is_for_all = false;
  };
  std::vector<Row> rows;
  /// A non-empty doubt names skipped text that may have mattered.
  std::string doubt;
  /// A hedged list offers alternatives or denies something, so it is never plainly right.
  bool hedged = false;

  std::vector<Entry> entries() const;
};

struct WantedList {
  models::Unit unit;
  Convention convention;
  bool is_binary = false;
  bool is_set = false;
  /// These names may start a row without a colon.
  std::vector<std::string> labels;
};

/// Returns the likeliest reading first; "2,5" and "2/5" may each be one entry or two. The result is
/// empty if the text has neither a number nor a word for "none".
std::vector<TypedList> read_list(std::string_view text, const WantedList& wanted);

std::string label_of(std::string_view name);

bool is_placeholder(std::string_view text);
bool means_none(std::string_view text);

}  // namespace warpmark::submission
