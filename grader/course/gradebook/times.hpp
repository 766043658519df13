#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace warpmark::gradebook {

/// An instant counts seconds since 1970, UTC.
using Instant = int64_t;

struct WrittenTime {
  /// The wall time counts seconds since 1970 on the local clock.
  int64_t wall = 0;
  /// The offset is in seconds ahead of UTC, and is set only if the text had one.
  std::optional<int64_t> offset;

  /// Accepts "2026-03-01 23:59", optionally with seconds, a "T" in the middle, and "Z" or "+01:00".
  static std::optional<WrittenTime> parse(std::string_view text);
};

/// Days are calendar days: they end at the same local time, after 23 to 25 hours.
struct Duration {
  int64_t days = 0;
  int64_t seconds = 0;

  static std::optional<Duration> parse(std::string_view text);
  Duration times(int64_t count) const { return {days * count, seconds * count}; }
  int64_t usual_seconds() const;
};

std::string span_text(int64_t seconds);

class Zone {
 public:
  Zone() : Zone(0) {}
  explicit Zone(int64_t offset);
  /// Accepts "UTC" or a place such as "Europe/Berlin", but no abbreviation, as "CST" is ambiguous.
  static std::optional<Zone> named(const std::string& name);

  /// Returns false for a time that a daylight saving change skips or repeats.
  bool happens_once(const WrittenTime& time) const;
  /// Returns the earlier instant for a time that happens twice.
  Instant instant_of(const WrittenTime& time) const;
  Instant after(Instant start, Duration duration) const;
  std::string text_of(Instant instant) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

std::string now_text();

}  // namespace warpmark::gradebook
