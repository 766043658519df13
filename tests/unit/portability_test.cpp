#include "models/portability.hpp"

#include <doctest/doctest.h>

#include "models/units.hpp"

TEST_SUITE("portability") {

using namespace warpmark::models;
using doctest::Approx;

namespace {

Quantity of(const char* text) { return parse_quantity(text).value(); }

}  // namespace

TEST_CASE("a range is padded to whole groups, and a group is numbered row by row") {
  const List group = list_of({16, 4});
  const List range = covering_range(list_of({33, 8}), group).value;
  CHECK(numbers_of(range) == Numbers{48, 8});
  CHECK(numbers_of(groups_in_range(range, group).value) == Numbers{3, 2});
  CHECK(items_outside(range, list_of({33, 8})).value.value == 120);
  CHECK(place_in_group(list_of({35, 6}), group).value.value == 35);
  CHECK(place_in_group(list_of({1, 2, 3}), list_of({4, 4, 4})).value.value == 57);
  CHECK_THROWS_AS(covering_range(list_of({33}), group), ModelError);
}

TEST_CASE("performance portability is a harmonic mean, and 0 where a platform is lacking") {
  const List shares = efficiencies(list_of({1, 1, 3}, kTime), list_of({4, 2, 3}, kTime)).value;
  CHECK(numbers_of(shares) == Numbers{0.25, 0.5, 1});
  CHECK(performance_portability(shares).value.value == Approx(3.0 / 7));
  CHECK(performance_portability(list_of({0.9, 0, 1})).value.value == 0);
}

TEST_CASE("energy has its units") {
  const Quantity energy = energy_to_solution(of("2 kW"), of("1800 s")).value;
  CHECK(value_as(energy, kEnergy) == value_as(of("1 kWh"), kEnergy));
  CHECK(to_string(energy) == "3.6 MJ");
  CHECK(energy_delay_gain(of("8 J"), of("6 s"), of("4 J"), of("2 s")).value.value == 6);
  CHECK_THROWS_AS(energy_to_solution(of("2 J"), of("1 s")), ModelError);
}

TEST_CASE("no clock needs less energy than the thriftiest") {
  CHECK(power_at_clock(of("100 W"), of("400 W"), {0.5}).value.value == 150);
  const auto joules_at = [](double share) { return (100 + 400 * share * share * share) / share; };
  const double best = thriftiest_clock(of("100 W"), of("400 W"), of("1 GHz")).value.value / 1e9;
  for (int percent = 1; percent <= 100; ++percent)
    CHECK(joules_at(best) <= joules_at(percent / 100.0) + 1e-9);
  CHECK(thriftiest_clock(of("900 W"), of("100 W"), of("1 GHz")).value.value == 1e9);
}

}  // TEST_SUITE("portability")
