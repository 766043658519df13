#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "course/intake/class_list.hpp"

/// Times as platforms, people and spreadsheets write them.
namespace warpmark::intake {

/// What all the times of a file show about each of them.
struct DateHabits {
  DateHabits() = default;
  DateHabits(const std::vector<std::string>& times, bool are_from_workbook);

  /// Each is set by a date such as 14/03/2026 that can be read in no other way.
  bool has_day_first = false;
  bool has_month_first = false;
  /// A spreadsheet made dates of the texts that fitted its own order, and left the others.
  bool is_half_converted = false;
};

/// "2026-03-02 09:15", with seconds and an offset if the text has them. Empty unless the text gives
/// the day and the time of day beyond doubt.
std::string plain_time(std::string_view text, const DateHabits& habits = {});

/// Sets the hand-in's time, and returns whether plain_time() could read it.
bool read_time(std::string_view text, HandIn& hand_in);

/// By its shape alone, so it may be unclear or lack the time of day.
bool looks_like_time(std::string_view text);

}  // namespace warpmark::intake
