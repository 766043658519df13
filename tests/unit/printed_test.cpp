#include <doctest/doctest.h>

#include <cmath>

#include "fixtures.hpp"
#include "marking/benchmark/output/printed.hpp"

TEST_SUITE("printed") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::vector<double> values_in(const std::string& text,
                              benchmark::Dialect dialect = benchmark::Dialect::Plain) {
  std::vector<double> values;
  for (const auto& number : benchmark::read_output(text, dialect).numbers)
    values.push_back(number.value);
  return values;
}

}  // namespace

TEST_CASE("digits within names and colour codes are no numbers") {
  CHECK(values_in("\x1B[1;32mH2D\x1B[0m on A40 host2device->1.5ms bw=2e+03GB/s, -4") ==
        std::vector{1.5, 2000.0, -4.0});
}

TEST_CASE("a numbered line is no ratio") {
  CHECK(values_in("step 3: 1.44 ms, step 4:1 s") == std::vector{3.0, 1.44, 4.0, 1.0});
}

TEST_CASE("a comma is read by the dialect") {
  CHECK(values_in("0.875 2.0625", benchmark::Dialect::DecimalComma) == std::vector{0.875, 2.0625});
  CHECK(values_in("1,234.5") == std::vector{1.0, 234.5});
  CHECK(values_in("1,234.5", benchmark::Dialect::ThousandsComma) == std::vector{1234.5});
  CHECK(values_in("1.234,5", benchmark::Dialect::DecimalComma) == std::vector{1234.5});
}

TEST_CASE("a number knows its precision, its unit and its labels") {
  const auto output = benchmark::read_output(
      "phase;time (ms);bw [GiB/s]\nHost -> Device;0.25;12\ntook 3.0 µs", benchmark::Dialect::Plain);
  REQUIRE(output.numbers.size() == 3);
  CHECK(output.numbers[0].precision == doctest::Approx(0.005));
  CHECK(output.numbers[1].precision == 1);
  CHECK(output.numbers[1].labels.at(1) == "bwgibs");
  CHECK(output.numbers[1].labels.at(2) == "hosttodevice");
  CHECK(output.numbers[2].unit->scale == 1e-6);
  CHECK(output.loose_bandwidth_units == std::vector<std::string>{"GiB/s"});
}

TEST_CASE("a number beyond the range of a double is infinite, and close to no other") {
  for (const std::string& text :
       {std::string("1e666"), std::string("0e666"), std::string(400, '9')}) {
    const auto output = benchmark::read_output(text, benchmark::Dialect::Plain);
    REQUIRE(output.numbers.size() == 1);
    CHECK(output.numbers[0].value == HUGE_VAL);
    CHECK(output.numbers[0].precision == 0);
  }
}

}  // TEST_SUITE("printed")
