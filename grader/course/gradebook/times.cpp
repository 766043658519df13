#include "course/gradebook/times.hpp"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::gradebook {
namespace {

constexpr int64_t kMinute = 60;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;

absl::CivilSecond civil_time(int64_t wall) { return absl::CivilSecond() + wall; }

bool load(const std::string& name, absl::TimeZone& zone) {
  constexpr std::string_view kTools = WARPMARK_TOOL_FOLDER "/";
  return absl::LoadTimeZone(name, &zone) ||
         absl::LoadTimeZone(fmt::format("{}../share/zoneinfo/{}", kTools, name), &zone);
}

}  // namespace

std::optional<WrittenTime> WrittenTime::parse(std::string_view text) {
  std::string spaced(trim(text));
  if (spaced.size() > 10 && spaced[10] == 'T') spaced[10] = ' ';
  std::tm fields{};
  const char* rest = strptime(spaced.c_str(), "%Y-%m-%d %H:%M", &fields);
  if (rest && *rest == ':') rest = strptime(rest, ":%S", &fields);
  const bool has_offset = rest && *rest != '\0';
  if (has_offset) rest = strptime(rest, " %z", &fields);
  if (!rest || *rest != '\0' || fields.tm_year < 70) return std::nullopt;
  const auto offset = has_offset ? std::optional<int64_t>(fields.tm_gmtoff) : std::nullopt;
  const int day = fields.tm_mday;
  const WrittenTime time{timegm(&fields), offset};
  // timegm would turn an invalid date such as 30 February into a day in March.
  return fields.tm_mday == day ? std::optional(time) : std::nullopt;
}

std::optional<Duration> Duration::parse(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Duration>, 5> kUnits{
      {{"s second seconds", {0, 1}},
       {"min minute minutes", {0, kMinute}},
       {"h hour hours", {0, kHour}},
       {"d day days", {1, 0}},
       {"week weeks", {7, 0}}}};
  uint16_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{}) return std::nullopt;
  const std::string_view unit = trim(text.substr(end - text.data()));
  for (const auto& [names, duration] : kUnits) {
    if (std::ranges::count(split_words(names), unit) > 0) return duration.times(count);
  }
  return std::nullopt;
}

int64_t Duration::usual_seconds() const { return days * kDay + seconds; }

std::string span_text(int64_t seconds) {
  std::vector<std::string> words;
  if (seconds >= kDay) words.push_back(counted(seconds / kDay, "day"));
  if (seconds % kDay >= kHour) words.push_back(fmt::format("{} h", seconds % kDay / kHour));
  if (seconds % kHour >= kMinute) words.push_back(fmt::format("{} min", seconds % kHour / kMinute));
  return words.empty() ? fmt::format("{} s", seconds) : join(words, " ");
}

struct Zone::Rules : absl::TimeZone {};

Zone::Zone(int64_t offset)
    : rules_(std::make_shared<Rules>(Rules{absl::FixedTimeZone(static_cast<int>(offset))})) {}

std::optional<Zone> Zone::named(const std::string& name) {
  Zone zone;
  if (name == "UTC") return zone;
  // Abseil would also accept a file path as the name.
  if (!contains(name, "/") || !is_letter(name[0]) || name.find_first_of(".:") != std::string::npos)
    return std::nullopt;
  Rules rules;
  if (load(name, rules)) {
    zone.rules_ = std::make_shared<Rules>(rules);
    return zone;
  }
  if (load("Europe/London", rules)) return std::nullopt;
  throw CannotRun("this machine has no time zones. Install the package tzdata.");
}

bool Zone::happens_once(const WrittenTime& time) const {
  return time.offset || rules_->At(civil_time(time.wall)).kind == Rules::TimeInfo::UNIQUE;
}

Instant Zone::instant_of(const WrittenTime& time) const {
  return time.offset ? time.wall - *time.offset
                     : absl::ToUnixSeconds(rules_->At(civil_time(time.wall)).pre);
}

Instant Zone::after(Instant start, Duration duration) const {
  if (duration.days == 0) return start + duration.seconds;
  const int64_t wall = start + rules_->At(absl::FromUnixSeconds(start)).offset;
  return instant_of({wall + duration.days * kDay}) + duration.seconds;
}

std::string Zone::text_of(Instant instant) const {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%S%Ez", absl::FromUnixSeconds(instant), *rules_);
}

std::string now_text() { return Zone().text_of(std::time(nullptr)); }

}  // namespace warpmark::gradebook
