#include "course/gradebook/credits.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::gradebook {

Credits Credits::of(double value) { return {std::llround(value * kOne)}; }

std::optional<Credits> Credits::parse(std::string_view text) {
  const std::string number = replace_all(std::string(trim(text)), ",", ".");
  const char* last = number.data() + number.size();
  double value = 0;
  const auto [end, error] = std::from_chars(number.data(), last, value, std::chars_format::fixed);
  if (error != std::errc{} || end != last || !(value >= 0 && value <= kMost)) return std::nullopt;
  return of(value);
}

std::string Credits::text() const {
  std::string digits = fmt::format("{:.6f}", value());
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

}  // namespace warpmark::gradebook
