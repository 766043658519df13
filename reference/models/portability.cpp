#include "models/portability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "models/wrap.hpp"

namespace warpmark::models {
namespace {

template <class Work>
Numbers pairwise(const List& first, const List& second, Dimension dimension, Work work) {
  Numbers results = numbers_of(first, dimension);
  const Numbers others = numbers_of(second, dimension);
  if (results.size() != others.size()) throw ModelError("the two lists differ in length");
  if (std::ranges::count(others, 0) > 0) throw ModelError("the second list has a zero");
  std::ranges::transform(results, others, results.begin(), work);
  return results;
}

double volume(const List& sizes) {
  const Numbers numbers = numbers_of(sizes);
  return std::accumulate(numbers.begin(), numbers.end(), 1.0, std::multiplies());
}

}  // namespace

WorkedList covering_range(const List& problem, const List& group) {
  const List range = list_of(pairwise(problem, group, kNumber, [](double size, double step) {
    return std::ceil(size / step) * step;
  }));
  return {range, fmt::format("{} rounded up to multiples of {} = {}", to_string(problem),
                             to_string(group), to_string(range))};
}

WorkedList groups_in_range(const List& range, const List& group) {
  const List groups = list_of(pairwise(
      range, group, kNumber, [](double size, double step) { return std::ceil(size / step); }));
  return {groups, fmt::format("{} work-items in groups of {} = {} groups", to_string(range),
                              to_string(group), to_string(groups))};
}

Worked items_outside(const List& range, const List& problem) {
  const double outside = volume(range) - volume(problem);
  return {{outside},
          fmt::format("{} - {} = {}", fmt::join(numbers_of(range), " × "),
                      fmt::join(numbers_of(problem), " × "), outside)};
}

Worked place_in_group(const List& item, const List& group) {
  const Numbers local =
      pairwise(item, group, kNumber, [](double id, double size) { return std::fmod(id, size); });
  const Numbers sizes = numbers_of(group);
  double place = 0;
  for (size_t i = local.size(); i-- > 0;) place = place * sizes[i] + local[i];
  return {{place},
          fmt::format("the local id is {}; with x fastest in a group of {}, that is number {}",
                      to_string(list_of(local)), to_string(group), place)};
}

WorkedList efficiencies(const List& best_times, const List& times) {
  const List shares = list_of(pairwise(best_times, times, kTime, std::divides()));
  return {shares,
          fmt::format("{} / {} = {}", to_string(best_times), to_string(times), to_string(shares))};
}

Worked performance_portability(const List& efficiencies) {
  const Numbers shares = numbers_of(efficiencies);
  if (shares.empty()) throw ModelError("there is no platform");
  if (std::ranges::count(shares, 0) > 0) return {{0}, "0, as it does not run on every platform"};
  double sum = 0;
  std::vector<std::string> terms;
  for (const double share : shares) {
    sum += 1 / share;
    terms.push_back("1 / " + format_number(share));
  }
  const double mean = static_cast<double>(shares.size()) / sum;
  return {
      {mean},
      fmt::format("{} / ({}) = {}", shares.size(), fmt::join(terms, " + "), format_number(mean))};
}

Worked energy_to_solution(Quantity power, Quantity time) {
  const Quantity energy{value_as(power, kPower) * value_as(time, kTime), kEnergy};
  return {energy,
          fmt::format("{} × {} = {}", to_string(power), to_string(time), to_string(energy))};
}

Worked energy_delay_gain(Quantity energy_before, Quantity time_before, Quantity energy_after,
                         Quantity time_after) {
  const double gain = value_as(energy_before, kEnergy) * value_as(time_before, kTime) /
                      (value_as(energy_after, kEnergy) * value_as(time_after, kTime));
  return {
      {gain},
      fmt::format("({} × {}) / ({} × {}) = {}", to_string(energy_before), to_string(time_before),
                  to_string(energy_after), to_string(time_after), format_number(gain))};
}

Worked power_at_clock(Quantity fixed, Quantity dynamic, Quantity share) {
  const Quantity total{
      value_as(fixed, kPower) + value_as(dynamic, kPower) * std::pow(value_as(share, kNumber), 3),
      kPower};
  return {total, fmt::format("{} + {} × {}^3 = {}", to_string(fixed), to_string(dynamic),
                             to_string(share), to_string(total))};
}

Worked thriftiest_clock(Quantity fixed, Quantity dynamic, Quantity full_clock) {
  const double share = std::cbrt(value_as(fixed, kPower) / (2 * value_as(dynamic, kPower)));
  const Quantity clock{std::min(share, 1.0) * value_as(full_clock, kFrequency), kFrequency};
  return {clock, fmt::format(
                     "at a share r of the clock the energy goes with {0} / r + {1} × r^2, which is "
                     "least at r^3 = {0} / (2 × {1}), so r = {2} and the clock is {3}",
                     to_string(fixed), to_string(dynamic), format_number(share), to_string(clock))};
}

void add_portability_functions(FunctionTable& table) {
  table.insert({{"covering_range", wrap(covering_range)},
                {"efficiencies", wrap(efficiencies)},
                {"energy_delay_gain", wrap(energy_delay_gain)},
                {"energy_to_solution", wrap(energy_to_solution)},
                {"groups_in_range", wrap(groups_in_range)},
                {"items_outside", wrap(items_outside)},
                {"performance_portability", wrap(performance_portability)},
                {"place_in_group", wrap(place_in_group)},
                {"power_at_clock", wrap(power_at_clock)},
                {"thriftiest_clock", wrap(thriftiest_clock)}});
}

}  // namespace warpmark::models
