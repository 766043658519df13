#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "submission/answers/numbers.hpp"

TEST_SUITE("numbers") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

double base_value(const std::string& text, const submission::Notation& notation = {},
                  bool whole = false) {
  const auto typed = submission::read_value(text, notation, whole);
  REQUIRE(typed);
  REQUIRE((typed->unit || typed->unit_text.empty()));
  return typed->readings.front() * typed->unit.value_or(models::Unit{}).scale;
}

}  // namespace

TEST_CASE("numbers are read as people type them") {
  const std::map<std::string, double> spellings{{"9.8 TFLOP/s", 9.8e12},
                                                {"4915 GFlop/s", 4.915e12},
                                                {"2.0 TF/s", 2e12},
                                                {"32.3TFLOPS", 32.3e12},
                                                {"3 teraflops", 3e12},
                                                {"1.55e15 FLOP/s", 1.55e15},
                                                {"1.55 × 10^15 FLOP/s", 1.55e15},
                                                {"1,55·10¹⁵", 1.55e15},
                                                {"2.5 * 10^-3 s", 2.5e-3},
                                                {"1065 µs", 1.065e-3},
                                                {"17ms", 0.017},
                                                {"17 Millisekunden", 0.017},
                                                {"40 000", 4e4},
                                                {"40\u00A0000 threads", 4e4},
                                                {"40k", 4e4},
                                                {"24,772.608", 24772.608},
                                                {"24.772,608", 24772.608},
                                                {"1'548.3", 1548.3},
                                                {"469 KiB", 469 * 1024},
                                                {"93 %", 0.93},
                                                {"1.2x", 1.2},
                                                {"about 14 ms", 0.014},
                                                {"≈ 14 ms", 0.014},
                                                {"~14ms", 0.014},
                                                {"14 ms (= 2n^3 / P)", 0.014},
                                                {"14 ms on the CPUs", 0.014},
                                                {"2^25", 33554432},
                                                {"$1.5 \\cdot 10^{15}$ FLOP/s", 1.5e15},
                                                {"3.3x faster", 3.3},
                                                {"at least 40000", 4e4},
                                                {"-1.5", -1.5},
                                                {".93", 0.93}};
  for (const auto& entry : spellings) {
    CAPTURE(entry.first);
    CHECK(base_value(entry.first) == doctest::Approx(entry.second).scale(0));
  }
}

TEST_CASE("what is no finite number gives none") {
  for (const char* text : {"", ".nan", "inf TFLOP/s", "fast", "1e999", "1.2.3,4,5"}) {
    CAPTURE(text);
    CHECK_FALSE(submission::read_value(text, {}, false));
  }
}

TEST_CASE("arithmetic in a cell is not taken for its first number") {
  for (const char* text :
       {"2 x 3", "2 * 3", "4 / 2", "1 ms + 3 ms", "1 ms * 4", "2 times 3", "4 GB / 2 GB/s"}) {
    CAPTURE(text);
    CHECK_FALSE(submission::read_value(text, {}, false));
  }
}

TEST_CASE("the file's other numbers and the value asked for settle a comma") {
  submission::Notation commas;
  commas.learn("9,8304 TFLOP/s");
  submission::Notation points;
  points.learn("24,772.608");
  CHECK(base_value("2,016", commas) == doctest::Approx(2.016));
  CHECK(submission::read_value("2,016", points, false)->readings == std::vector{2016.0});
  CHECK(submission::read_value("32.256", points, false)->readings == std::vector{32.256});
  CHECK(base_value("40,000", commas, true) == 40000);
  CHECK(base_value("40.000", commas, true) == 40000);
}

}  // TEST_SUITE("numbers")
