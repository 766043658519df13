#include "intake/times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include "intake/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

using std::chrono::year_month_day;

int month_of(const std::string& word) {
  static const std::array<std::vector<std::string>, 2> months{
      split_words("january february march april may june july august september october november "
                  "december"),
      split_words("januar februar marz april mai juni juli august september oktober november "
                  "dezember")};
  for (const auto& names : months) {
    const auto found = std::ranges::find_if(
        names, [&](const std::string& name) { return word.size() >= 3 && name.starts_with(word); });
    if (found != names.end()) return static_cast<int>(found - names.begin()) + 1;
  }
  return 0;
}

std::optional<year_month_day> read_date(const std::string& text) {
  int year = 0;
  int month = 0;
  int day = 0;
  if (std::sscanf(text.c_str(), "%4d-%2d-%2d", &year, &month, &day) != 3 &&
      std::sscanf(text.c_str(), "%4d/%2d/%2d", &year, &month, &day) != 3 &&
      std::sscanf(text.c_str(), "%2d.%2d.%4d", &day, &month, &year) != 3) {
    year = month = day = 0;
    for (const std::string& word : plain_words(text)) {
      if (is_whole_number(word) && word.size() <= 4)
        (word.size() == 4 ? year : day) = std::stoi(word);
      month = std::max(month, month_of(word));
    }
  }
  const year_month_day date = std::chrono::year(year) / month / day;
  return date.ok() && year >= 1970 ? std::optional(date) : std::nullopt;
}

/// In minutes east of Greenwich.
std::optional<int> read_offset(const std::string& zone) {
  if (zone == "z" || zone == "utc") return 0;
  const std::string digits = zone.empty() ? "" : replace_all(zone.substr(1), ":", "");
  if (!is_whole_number(digits) || (digits.size() != 2 && digits.size() != 4) ||
      (zone[0] != '+' && zone[0] != '-'))
    return std::nullopt;
  const int minutes = std::stoi(digits.substr(0, 2)) * 60 + std::stoi("0" + digits.substr(2));
  return zone[0] == '-' ? -minutes : minutes;
}

}  // namespace

bool read_time(std::string_view text, HandIn& hand_in) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon < 2) return false;
  const size_t start = colon - (is_digit(text[colon - 2]) ? 2 : 1);
  const size_t end = std::min(text.find_first_not_of("0123456789:.", start), text.size());
  const auto date = read_date(std::string(text.substr(0, start)));
  unsigned hour = 0;
  unsigned minute = 0;
  unsigned second = 0;
  if (!date || std::sscanf(std::string(text.substr(start, end - start)).c_str(), "%2u:%2u:%2u",
                           &hour, &minute, &second) < 2)
    return false;
  std::string zone = lower(trim(text.substr(end)));
  if (folded(zone) == "am" || folded(zone) == "pm") {
    hour = hour % 12 + (folded(zone) == "pm" ? 12 : 0);
    zone.clear();
  }
  const auto offset = read_offset(zone);
  if (hour > 23 || minute > 59 || second > 60 || (!offset && !zone.empty())) return false;
  if (offset) {
    const int64_t days = std::chrono::sys_days(*date).time_since_epoch().count();
    hand_in.submitted_at = ((days * 24 + hour) * 60 + minute - *offset) * 60 + second;
  } else {
    hand_in.submitted_local = fmt::format(
        "{}-{:02}-{:02} {:02}:{:02}", static_cast<int>(date->year()),
        static_cast<unsigned>(date->month()), static_cast<unsigned>(date->day()), hour, minute);
  }
  return true;
}

}  // namespace warpmark::intake
