#include "submission/formats/cell_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::submission {
namespace {

std::string placeholders_of(std::string_view format) {
  std::string kept;
  for (size_t at = 0; at < format.size() && format[at] != ';'; ++at) {
    const char c = format[at];
    if (c == '"' || c == '[') {
      const size_t end = std::min(format.find(c == '"' ? '"' : ']', at + 1), format.size());
      if (c == '[' && is_one_of(lower(format.substr(at + 1, end - at - 1)), "h|hh")) kept += 'h';
      at = end;
    } else if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else {
      kept += c;
    }
  }
  return lower(kept);
}

std::string clock_text(int64_t seconds) {
  return fmt::format("{:02}:{:02}", seconds / 3600, seconds / 60 % 60) +
         (seconds % 60 == 0 ? "" : fmt::format(":{:02}", seconds % 60));
}

}  // namespace

std::string built_in_format(int number) {
  const auto within = [&](int first, int last) { return first <= number && number <= last; };
  if (within(9, 10)) return "0%";
  if (number == 22) return "d h";
  if (within(18, 21) || within(32, 33) || within(45, 47)) return "h";
  return within(14, 17) || within(27, 36) || within(50, 58) ? "d" : "";
}

std::string cell_text(double value, std::string_view format, bool counts_from_1904) {
  constexpr int64_t kSecondsADay = 86400;
  constexpr double kDaysToYear10000 = 2958466;
  const std::string code = placeholders_of(format);
  if (contains(code, "%")) return fmt::format("{:.15g}%", value * 100);
  if (!code.empty() && code.find_first_not_of('0') == std::string::npos &&
      value == std::floor(value))
    return fmt::format("{:0{}.0f}", value, code.size());
  const bool has_date = code.find_first_of("dy") != std::string::npos;
  const bool has_clock = code.find_first_of("hs") != std::string::npos;
  if ((!has_date && !has_clock) || value < 0 || value >= kDaysToYear10000)
    return fmt::format("{:.15g}", value);

  const int64_t seconds = std::llround(value * kSecondsADay);
  // A format may hide the date of a time, while no duration is a year long.
  if (!has_date && value < 366) return clock_text(seconds);
  using std::chrono::year;
  const std::chrono::year_month_day date =
      std::chrono::sys_days(counts_from_1904 ? year(1904) / 1 / 1 : year(1899) / 12 / 30) +
      std::chrono::days(seconds / kSecondsADay);
  const std::string day =
      fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  const int64_t rest = seconds % kSecondsADay;
  return has_clock || rest != 0 ? day + " " + clock_text(rest) : day;
}

}  // namespace warpmark::submission
