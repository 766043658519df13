#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/units.hpp"

/// Lists and tables as people type them: "[3, 4, 8]", "0 -> 4 -> 5", "step 1: 3 4 8", Markdown.
namespace warpmark::intake {

struct TypedList {
  struct Entry {
    /// NaN for a gap, written as "?" or "_".
    double number = 0;
    std::optional<models::Unit> unit;
  };
  struct Row {
    /// What stands before its colon, as label_of() gives it.
    std::string label;
    std::vector<Entry> entries;
  };
  std::vector<Row> rows;
  /// Something that was passed over, and may have meant something.
  std::string doubt;
  /// It offers alternatives or denies something, so that it is not right whatever its numbers are.
  bool hedged = false;

  std::vector<Entry> entries() const;
};

/// The readings of the text, the likeliest first: a comma may part two numbers or lie inside one,
/// and with `binary`, 101 is five. `labels` are names that may start a row without a colon. There
/// is no reading if the text has neither a number nor a word for "none".
std::vector<TypedList> read_list(std::string_view text, bool binary,
                                 const std::vector<std::string>& labels);

/// Letters and digits only, in lower case.
std::string label_of(std::string_view name);

/// Whether the text only holds the place of an answer: "?", "...", "TODO", or names of rows.
bool is_placeholder(std::string_view text);
/// "none", "{}", "empty set", ...
bool means_none(std::string_view text);

}  // namespace warpmark::intake
