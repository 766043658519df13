#include "models/hypercube.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

TEST_SUITE("hypercube") {

using namespace warpmark::models;

TEST_CASE("labels and routes") {
  CHECK(numbers_of(hypercube_neighbours({0b101}, {3}).value) == Numbers{0b100, 0b111, 0b001});
  CHECK(hamming_distance({0b0110}, {0b1101}).value.value == 3);
  CHECK(numbers_of(hypercube_route({0b010}, {0b111}).value) == Numbers{0b010, 0b011, 0b111});
  CHECK(hypercube_links({8}).value.value == 12);
  CHECK_THROWS_AS(hypercube_links({12}), ModelError);
  CHECK_THROWS_AS(hypercube_neighbours({8}, {3}), ModelError);
}

TEST_CASE("recursive doubling agrees with a broadcast that is played through") {
  for (int root = 0; root < 16; ++root) {
    const Quantity from{static_cast<double>(root)};
    std::vector<int> holders{root};
    for (int step = 1; step <= 4; ++step) {
      Numbers receivers;
      for (const int sender : std::vector(holders)) {
        const Quantity node{receivers.emplace_back(holders.emplace_back(sender ^ (16 >> step)))};
        CHECK(doubling_sender(from, node).value.value == sender);
        CHECK(doubling_step(from, {4}, node).value.value == step);
      }
      std::ranges::sort(receivers);
      CHECK(numbers_of(doubling_receivers(from, {4}, {1.0 * step}).value) == receivers);
    }
  }
  CHECK_THROWS_AS(doubling_sender({3}, {3}), ModelError);
}

TEST_CASE("the costs of a broadcast") {
  const Quantity ts{10, kTime};
  const Quantity tw{2, kTime};
  CHECK(value_as(doubling_time(message_time(ts, tw, {80}).value, {8}).value, kTime) == 510);
  // Messages of 40, 20 and 10 words, and the same again.
  CHECK(value_as(scatter_gather_time(ts, tw, {80}, {8}).value, kTime) == 2 * (90 + 50 + 30));
  // 3 (10 + 24) = 2 (30 + 21)
  CHECK(value_as(scatter_gather_from(ts, tw, {8}).value, kNumber) == doctest::Approx(12));
  CHECK_THROWS_AS(scatter_gather_from(ts, tw, {2}), ModelError);
}

TEST_CASE("the prefix sum, step by step") {
  const List values = list_of({3, 1, 4, 0});
  const List totals = subcube_totals(values).value;
  CHECK(rows_of(totals) == std::vector<Numbers>{{4, 4, 4, 4}, {8, 8, 8, 8}});
  CHECK(rows_of(subcube_prefixes(values, totals).value) ==
        std::vector<Numbers>{{3, 4, 4, 4}, {3, 4, 8, 8}});

  Numbers many{5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4};
  const List prefixes = subcube_prefixes(list_of(many), subcube_totals(list_of(many)).value).value;
  std::partial_sum(many.begin(), many.end(), many.begin());
  CHECK(rows_of(prefixes).back() == many);
  CHECK_THROWS_AS(next_subcube_totals(values, {2}), ModelError);
}

}  // TEST_SUITE("hypercube")
