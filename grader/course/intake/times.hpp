#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "course/intake/class_list.hpp"

namespace warpmark::intake {

/// The date format is inferred from all the times in a file, to settle the ambiguous ones.
struct DateConventions {
  DateConventions() = default;
  DateConventions(const std::vector<std::string>& times, bool are_from_workbook);

  /// Each flag is set by a date such as 14/03/2026, which has only one reading.
  bool has_day_first = false;
  bool has_month_first = false;
  /// A spreadsheet converted the dates that fitted its own order, and left the others as text.
  bool is_half_converted = false;
};

/// Returns "2026-03-02 09:15", with seconds and an offset if the text has them. Returns "" if the
/// day or the time of day is missing or ambiguous.
std::string plain_time(std::string_view text, const DateConventions& conventions = {});

bool read_time(std::string_view text, HandIn& hand_in);

/// Judges by shape alone, so the text may still be ambiguous or lack the time of day.
bool looks_like_time(std::string_view text);

}  // namespace warpmark::intake
