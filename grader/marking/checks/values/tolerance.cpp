#include "marking/checks/values/tolerance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

double last_place_of(double value, size_t width) {
  const auto [digits, least_exponent] = width == 2   ? std::pair(10, -14)
                                        : width == 4 ? std::pair(23, -126)
                                                     : std::pair(52, -1022);
  return std::ldexp(1.0, std::max(std::ilogb(value), least_exponent) - digits);
}

}  // namespace

double Tolerance::share_used(double observed, double expected, size_t width) const {
  if (observed == expected) return 0;
  if (!std::isfinite(observed) || !std::isfinite(expected)) return INFINITY;
  const double in_last_places = ulps == 0 ? 0 : ulps * last_place_of(expected, width);
  return std::abs(observed - expected) /
         (absolute + relative * std::abs(expected) + in_last_places);
}

std::string Tolerance::in_words() const {
  std::vector<std::string> limits;
  if (relative > 0) limits.push_back(fmt::format("{:g} of the value", relative));
  if (absolute > 0) limits.push_back(fmt::format("{:g}", absolute));
  if (ulps > 0) limits.push_back(fmt::format("{:g} ULP", ulps));
  return (limits.empty() ? "" : ", within " + join(limits, " plus ")) +
         (misses == 0 ? "" : fmt::format("; {} may be further off", misses));
}

ToleranceRule::ToleranceRule(const Setup& setup) : bindings_(&setup.assignment.bindings) {
  for (const char* key : {"tolerance", "absolute", "ulps", "misses", "columns"}) {
    if (const spec::Node* node = setup.node.find(key)) settings_[key] = spec::Expression(*node);
  }
  // This reports mistakes while the spec is loaded.
  constexpr size_t kSomeCount = 1'000'000;
  for (const spec::Case& test_case : setup.part.program->cases) {
    if (in(test_case.draw(0), kSomeCount).misses >= kSomeCount)
      setup.node["misses"].fail(
          "this is a share of the values. Write 0.1 %, or 5 / count for five.");
    columns_in(test_case.draw(0), kSomeCount);
  }
}

std::optional<double> ToleranceRule::value_of(const char* key, const spec::Arguments& arguments,
                                              size_t count) const {
  if (!settings_.contains(key)) return std::nullopt;
  spec::Bindings known = spec::with_arguments(*bindings_, arguments);
  known.try_emplace("count", models::Quantity{static_cast<double>(std::max<size_t>(count, 1))});
  const double value = settings_.at(key).evaluate_as(models::kNumber, known);
  if (!(value >= 0)) settings_.at(key).place().fail("write a number that is not negative.");
  return value;
}

Tolerance ToleranceRule::in(const spec::Arguments& arguments, size_t count) const {
  Tolerance tolerance;
  const auto value = [&](const char* key) { return value_of(key, arguments, count); };
  tolerance.relative =
      value("tolerance").value_or(settings_.contains("ulps") ? 0 : tolerance.relative);
  tolerance.absolute = value("absolute").value_or(0);
  tolerance.ulps = value("ulps").value_or(0);
  const auto all = static_cast<double>(count);
  tolerance.misses = static_cast<size_t>(std::min(value("misses").value_or(0) * all + 1e-6, all));
  return tolerance;
}

size_t ToleranceRule::columns_in(const spec::Arguments& arguments, size_t count) const {
  const auto columns =
      static_cast<size_t>(std::min(value_of("columns", arguments, count).value_or(0), 1e18));
  return columns > 0 && count % columns == 0 ? columns : 0;
}

}  // namespace warpmark::checks
