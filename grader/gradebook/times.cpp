#include "gradebook/times.hpp"

#include <date/tz.h>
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

date::local_seconds on_the_wall(int64_t wall) {
  return date::local_seconds(std::chrono::seconds(wall));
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
  // timegm moves 30 February on into March.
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

std::optional<Zone> Zone::named(const std::string& name) {
  Zone zone;
  if (name == "UTC") return zone;
  if (!contains(name, "/")) return std::nullopt;
  try {
    if (date::get_tzdb().zones.empty()) throw std::runtime_error("it is empty");
  } catch (const std::runtime_error& error) {
    throw CannotRun(fmt::format("the list of time zones cannot be read ({}). Install tzdata.",
                                trim(error.what())));
  }
  try {
    zone.rules_ = date::locate_zone(name);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  return zone;
}

bool Zone::happens_once(const WrittenTime& time) const {
  return time.offset || !rules_ ||
         rules_->get_info(on_the_wall(time.wall)).result == date::local_info::unique;
}

Instant Zone::instant_of(const WrittenTime& time) const {
  if (time.offset || !rules_) return time.wall - time.offset.value_or(offset_);
  return time.wall - rules_->get_info(on_the_wall(time.wall)).first.offset.count();
}

Instant Zone::after(Instant start, Duration duration) const {
  if (duration.days == 0) return start + duration.seconds;
  return instant_of({start + offset_at(start) + duration.days * kDay}) + duration.seconds;
}

std::string Zone::text_of(Instant instant) const {
  const int64_t offset = offset_at(instant);
  const std::time_t wall = instant + offset;
  std::tm fields{};
  gmtime_r(&wall, &fields);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{:02}:{:02}", fields.tm_year + 1900,
                     fields.tm_mon + 1, fields.tm_mday, fields.tm_hour, fields.tm_min,
                     fields.tm_sec, offset < 0 ? '-' : '+', std::abs(offset) / kHour,
                     std::abs(offset) % kHour / kMinute);
}

int64_t Zone::offset_at(Instant instant) const {
  if (!rules_) return offset_;
  return rules_->get_info(date::sys_seconds(std::chrono::seconds(instant))).offset.count();
}

std::string now_text() { return Zone().text_of(std::time(nullptr)); }

}  // namespace warpmark::gradebook
