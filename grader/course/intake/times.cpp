#include "course/intake/times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ctime>

#include "course/intake/calendar_words.hpp"
#include "submission/formats/cell_formats.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostTimeBytes = 200;

/// Splits the text into runs of digits and of letters: "2nd March" gives 2, nd and march.
submission::Names date_tokens(std::string_view text) {
  submission::Names tokens;
  for (const std::string& word : submission::plain_words(text)) {
    for (size_t i = 0; i < word.size(); ++i) {
      if (i == 0 || is_digit(word[i]) != is_digit(word[i - 1])) tokens.emplace_back();
      tokens.back() += word[i];
    }
  }
  return tokens;
}

std::vector<int> date_numbers(std::string_view text) {
  std::vector<int> numbers;
  for (const std::string& token : date_tokens(text)) {
    if (is_whole_number(token)) numbers.push_back(token.size() <= 4 ? std::stoi(token) : 0);
  }
  return numbers;
}

struct TimeParts {
  explicit TimeParts(std::string_view text) : date(text) {
    for (const char mark : {':', 'h', '.'}) {
      for (size_t at = 2; at < text.size(); ++at) {
        if (text[at] != mark || !is_digit(text[at - 1]) || leading_digits(text.substr(at + 1)) != 2)
          continue;
        const size_t start = at - (is_digit(text[at - 2]) ? 2 : 1);
        const bool follows_date =
            start > 0 && text[start - 1] == ' ' && date_numbers(text.substr(0, start)).size() >= 2;
        if (mark != ':' && !follows_date) continue;
        const size_t end = std::min(text.find_first_not_of("0123456789:.", at + 1), text.size());
        date = text.substr(0, start);
        clock = date_numbers(text.substr(start, end - start));
        rest = trim(text.substr(end));
        // Git and `date` put the year last.
        if (leading_digits(rest) == 4) {
          date += rest.substr(0, 4);
          rest.erase(0, 4);
        }
        return;
      }
    }
  }

  std::string date;
  std::vector<int> clock;
  std::string rest;
};

/// The month is the nearest month name after the day, or else the nearest before it.
int month_in_words(const submission::Names& tokens) {
  const auto day = std::ranges::find_if(
      tokens, [](const std::string& token) { return is_whole_number(token) && token.size() <= 2; });
  submission::Names order(day, tokens.end());
  order.insert(order.end(), std::make_reverse_iterator(day), tokens.rend());
  for (const std::string& word : order) {
    if (word.size() < 3 || is_whole_number(word)) continue;
    if (const int month = month_named(word, tokens)) return month;
  }
  return 0;
}

std::string plain_date(const std::string& text, const DateConventions& conventions) {
  const std::vector<int> numbers = date_numbers(text);
  if (numbers.size() != 2 && numbers.size() != 3) return "";
  const bool starts_with_year = numbers[0] > 31;
  int year = starts_with_year ? numbers.front() : numbers.back();
  int day = starts_with_year ? numbers.back() : numbers.front();
  int month = numbers.size() == 3 ? numbers[1] : month_in_words(date_tokens(text));
  if (numbers.size() == 3 && day <= 12 && day != month) {
    const bool is_dotted = contains(text, ".") && text.find_first_of("/-") == std::string::npos;
    const bool is_open = conventions.has_day_first == conventions.has_month_first &&
                         (conventions.has_day_first || !is_dotted);
    if (starts_with_year ? conventions.is_half_converted : month <= 12 && is_open) return "";
    if (!starts_with_year && (month > 12 || conventions.has_month_first)) std::swap(day, month);
  }
  // In 26-03-02, either end may be the year.
  if (year < 100 && (year < 20 || (numbers.size() == 3 && contains(text, "-")))) return "";
  if (year < 100) year += 2000;
  if (year < 1970 || year > 2100 || month > 12 || day > 31 ||
      !(std::chrono::year(year) / month / day).ok())
    return "";
  return fmt::format("{}-{:02}-{:02}", year, month, day);
}

/// Returns " +01:00" for "+1", "+0100" and the like, and "" for anything else.
std::string plain_offset(const std::string& text) {
  const std::string digits = replace_all(text.substr(1), ":", "");
  if (!is_whole_number(digits) || digits.size() > 4) return "";
  const int number = std::stoi(digits) * (digits.size() <= 2 ? 100 : 1);
  if (number > 1400 || number % 100 > 59) return "";
  return fmt::format(" {}{:02}:{:02}", text[0], number / 100, number % 100);
}

std::string plain_clock(const TimeParts& parts) {
  const size_t sign = std::min(parts.rest.find_first_of("+-"), parts.rest.size());
  submission::Names words = submission::plain_words(parts.rest.substr(0, sign));
  std::string offset;
  if (!words.empty() && is_one_of(words.back(), "z|utc|gmt")) {
    words.pop_back();
    offset = " +00:00";
  }
  if (sign < parts.rest.size()) {
    offset = plain_offset(parts.rest.substr(sign));
    if (offset.empty()) return "";
  }
  const std::string after = join(words, "");
  const std::string before = date_tokens(parts.date).back();
  std::optional<bool> is_afternoon;
  if (!after.empty() && !is_one_of(after, "uhr|h|hs|hrs|uur")) {
    is_afternoon = means_afternoon(after);
    if (!is_afternoon && !is_weekday(after)) return "";
  }
  // East Asian formats put am or pm first, perhaps joined to the word for "day".
  const bool is_ascii_word = is_digit(before[0]) || is_letter(before[0]);
  for (size_t i = 0; !is_afternoon && !is_ascii_word && i + 4 < before.size(); ++i)
    is_afternoon = means_afternoon(before.substr(i));

  int hour = parts.clock[0];
  const int second = parts.clock.size() > 2 ? parts.clock[2] : 0;
  if (hour > (is_afternoon == false ? 12 : 23) || parts.clock[1] > 59 || second > 59) return "";
  if (is_afternoon) hour = hour % 12 + (*is_afternoon ? 12 : 0);
  return fmt::format("{:02}:{:02}{}{}", hour, parts.clock[1],
                     second > 0 ? fmt::format(":{:02}", second) : "", offset);
}

/// A spreadsheet time that lost its format counts days since 1900. Accepts 2009 to 2064.
std::optional<double> day_count_in(std::string_view text) {
  const std::string number = replace_all(std::string(text), ",", ".");
  double days = 0;
  const char* end = number.data() + number.size();
  const bool is_count = std::from_chars(number.data(), end, days).ptr == end && days > 40'000 &&
                        days < 60'000 && days != std::floor(days);
  return is_count ? std::optional(days) : std::nullopt;
}

}  // namespace

DateConventions::DateConventions(const std::vector<std::string>& times, bool are_from_workbook) {
  bool has_certain_date = false;
  for (const std::string& text : times) {
    if (text.size() > kMostTimeBytes) continue;
    const std::vector<int> numbers = date_numbers(TimeParts(text).date);
    if (numbers.size() != 3) continue;
    if (numbers[0] > 31) {
      has_certain_date |= numbers[2] > 12;
    } else {
      has_day_first |= numbers[0] > 12 && numbers[1] <= 12;
      has_month_first |= numbers[1] > 12 && numbers[0] <= 12;
    }
  }
  is_half_converted = are_from_workbook && (has_day_first || has_month_first) && !has_certain_date;
}

std::string plain_time(std::string_view text, const DateConventions& conventions) {
  text = trim(text);
  if (text.size() > kMostTimeBytes) return "";
  if (const auto days = day_count_in(text)) {
    // Four decimals of a day determine the minute, and seven the second.
    const size_t decimals = text.size() - text.find_first_of(".,") - 1;
    if (decimals < 4 && *days * 8 != std::floor(*days * 8)) return "";
    return submission::cell_text(decimals < 7 ? std::round(*days * 1440) / 1440 : *days, "d h",
                                 false);
  }
  const TimeParts parts(text);
  const std::string date = parts.clock.size() < 2 ? "" : plain_date(parts.date, conventions);
  const std::string clock = date.empty() ? "" : plain_clock(parts);
  return clock.empty() ? "" : date + " " + clock;
}

bool read_time(std::string_view text, HandIn& hand_in) {
  const std::string time = plain_time(text);
  if (time.empty()) return false;
  const size_t sign = time.find_first_of("+-", time.find(' '));
  if (sign == std::string::npos) {
    hand_in.submitted_local = time;
    return true;
  }
  std::tm fields{};
  strptime(strptime(time.c_str(), "%Y-%m-%d %H:%M", &fields), ":%S", &fields);
  strptime(time.c_str() + sign, "%z", &fields);
  const int64_t offset = fields.tm_gmtoff;
  hand_in.submitted_at = timegm(&fields) - offset;
  return true;
}

bool looks_like_time(std::string_view text) {
  if (text.size() > kMostTimeBytes || contains(text, "@")) return false;
  const TimeParts parts(text);
  const std::vector<int> numbers = date_numbers(parts.date);
  if (!parts.clock.empty()) return numbers.size() >= 2;
  const auto is_year = [](int number) { return number >= 1970 && number <= 2100; };
  return day_count_in(text) ||
         (numbers.size() == 3 && (is_year(numbers.front()) || is_year(numbers.back())));
}

}  // namespace warpmark::intake
