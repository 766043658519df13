#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace warpmark::gradebook {

/// Seconds since 1970, UTC.
using Instant = int64_t;

struct WrittenTime {
  /// What the clock on the wall shows, in seconds since it showed 1970.
  int64_t wall = 0;
  /// Seconds ahead of UTC, if that was written too.
  std::optional<int64_t> offset;

  /// "2026-03-01 23:59", with or without seconds, a "T" in the middle, and "Z" or "+01:00".
  static std::optional<WrittenTime> parse(std::string_view text);
};

/// Days are those of the calendar: they end at the same time on the wall, after 23 to 25 hours.
struct Duration {
  int64_t days = 0;
  int64_t seconds = 0;

  /// A whole number and a unit: "15 min", "36 hours", "2 days", "1 week".
  static std::optional<Duration> parse(std::string_view text);
  Duration times(int64_t count) const { return {days * count, seconds * count}; }
  /// With days of 24 hours.
  int64_t usual_seconds() const;
};

/// "1 day 2 h 5 min", or "30 s" for less than a minute.
std::string span_text(int64_t seconds);

class Zone {
 public:
  explicit Zone(int64_t offset = 0);
  /// "UTC" or a place, such as "Europe/Berlin". "CST" is none: it has three meanings.
  static std::optional<Zone> named(const std::string& name);

  /// False for the times that a change of the clocks skips or repeats.
  bool happens_once(const WrittenTime& time) const;
  /// The first, where it happens twice.
  Instant instant_of(const WrittenTime& time) const;
  Instant after(Instant start, Duration duration) const;
  /// ISO 8601, with this zone's offset.
  std::string text_of(Instant instant) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

/// The present, in ISO 8601.
std::string now_text();

}  // namespace warpmark::gradebook
