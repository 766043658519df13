#include "models/distributed.hpp"

#include <doctest/doctest.h>

#include <set>

#include "fixtures.hpp"
#include "marking/checks/broadcast_history.hpp"
#include "support/text.hpp"

TEST_SUITE("distributed") {

using namespace warpmark;
using namespace warpmark::test;
using models::Numbers;

namespace {

/// P0 has a and b, which goes to P1's d; P1's e goes to P2's f; c is P2's own.
const models::History kChain{{0}, {0}, {2}, {1, 1}, {1}, {2, 4}};

/// By paths alone, with no clock.
bool happened_before(const models::History& history, size_t a, size_t b) {
  for (size_t step = a; step < b; ++step) {
    const bool leads_to_b = history[step].process == history[b].process || history[b].send == step;
    if (leads_to_b && (step == a || happened_before(history, a, step))) return true;
  }
  return false;
}

/// "B0" is a broadcast by P0, and "D12" is P1 delivering m2.
checks::BroadcastHistory history_of(const std::string& words) {
  checks::BroadcastHistory history{3};
  std::vector<double> origins{0};
  for (const std::string& word : split_words(words)) {
    const size_t process = word[1] - '0';
    if (word[0] == 'B') origins.push_back(static_cast<double>(process));
    const size_t message = word[0] == 'B' ? origins.size() - 1 : word[2] - '0';
    history.events.push_back({++history.end, word[0] == 'D', process, message, origins[message]});
  }
  return history;
}

std::string codes_in(const checks::BroadcastHistory& history,
                     checks::DeliveryOrder order = checks::DeliveryOrder::Causal) {
  std::vector<std::string> codes;
  for (const checks::DeliveryFault& fault : faults_in(history, order)) codes.push_back(fault.code);
  return join(codes, " ");
}

}  // namespace

TEST_CASE("clocks of a small history") {
  using models::Receipt;
  CHECK(lamport_clocks(kChain) == Numbers{1, 2, 1, 3, 4, 5});
  CHECK(lamport_clocks(kChain, Receipt::WithoutTick) == Numbers{1, 2, 1, 2, 3, 3});
  CHECK(lamport_clocks(kChain, Receipt::IgnoresStamp) == Numbers{1, 2, 1, 1, 2, 2});
  CHECK(vector_clocks(kChain) ==
        std::vector<Numbers>{{1, 0, 0}, {2, 0, 0}, {0, 0, 1}, {2, 1, 0}, {2, 2, 0}, {2, 2, 2}});
  CHECK(vector_clocks(kChain, Receipt::OnlySendersEntry).back() == Numbers{0, 2, 2});
  CHECK(contains(drawing_of(kChain), "b --> sends m1 to P1"));
  CHECK(contains(drawing_of(kChain), "f <-- receives m2 (e)"));
}

TEST_CASE("in generated histories, clocks say what paths say") {
  std::set<std::string> drawings;
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    CAPTURE(seed);
    const models::History history = models::generated_history(seed);
    drawings.insert(drawing_of(history));
    const std::vector<Numbers> clocks = vector_clocks(history);
    const Numbers lamport = lamport_clocks(history);
    size_t disagreements = 0;
    for (size_t b = 0; b < history.size(); ++b) {
      for (size_t a = 0; a < b; ++a) {
        const bool is_before = happened_before(history, a, b);
        disagreements += models::order_of(clocks[a], clocks[b]) !=
                         (is_before ? models::Order::Before : models::Order::Concurrent);
        disagreements += is_before && lamport[a] >= lamport[b];
      }
    }
    CHECK(disagreements == 0);
    std::string orders;
    for (const auto& [a, b] : telling_pairs(history))
      orders += happened_before(history, a, b) ? '<' : happened_before(history, b, a) ? '>' : '|';
    CHECK(orders == "<>||<");
  }
  CHECK(drawings.size() == 40);
}

TEST_CASE("a broadcast is due if it is its sender's next and its causes are there") {
  CHECK(models::is_deliverable({2, 4, 1}, 1, {1, 5, 1}));
  CHECK_FALSE(models::is_deliverable({2, 4, 1}, 1, {2, 6, 1}));
  CHECK_FALSE(models::is_deliverable({2, 4, 1}, 1, {2, 4, 1}));
  CHECK_FALSE(models::is_deliverable({2, 4, 1}, 1, {3, 5, 1}));
}

TEST_CASE("concurrent messages may be delivered in any order, and others may not") {
  CHECK(codes_in(history_of("B0 B1 D01 D12 D02 D11 D22 D21")).empty());
  const auto overtaken = history_of("B0 D01 D11 B1 D12 D02 D22 D21");
  CHECK(codes_in(overtaken, checks::DeliveryOrder::Fifo).empty());
  REQUIRE(codes_in(overtaken) == "out-of-order");
  CHECK(faults_in(overtaken, checks::DeliveryOrder::Causal)[0].what ==
        "at tick 7 P2 delivered m2 (broadcast by P1 at tick 4) without m1 (broadcast by P0 at tick "
        "1), which P1 had delivered before it broadcast m2");
  const auto swapped = history_of("B0 B0 D11 D12 D21 D22 D02 D01");
  CHECK(codes_in(swapped, checks::DeliveryOrder::Fifo) == "out-of-order");
  CHECK(codes_in(swapped, checks::DeliveryOrder::Any).empty());
}

TEST_CASE("each message is delivered once, as it was sent") {
  CHECK(codes_in(history_of("B0 D11 D21")) == "never-delivered");
  CHECK(codes_in(history_of("B0 D01 D11 D11")) == "delivered-twice never-delivered");
  CHECK(codes_in(history_of("B0 D01 D11 D21 D20")) == "never-sent");
  auto history = history_of("B0 D01 D11 D21");
  history.was_flooded = true;
  CHECK(codes_in(history) == "never-quiet");
  history.events.pop_back();
  CHECK(codes_in(history) == "flood");
  history.events.back().origin = 2;
  CHECK(codes_in(history) == "wrong-origin flood");
}

TEST_CASE("a wrong delivery excuses only what it can have caused") {
  const auto cause_of_last = [](const std::string& words) {
    return faults_in(history_of(words), checks::DeliveryOrder::Causal).back().follows_from;
  };
  CHECK(cause_of_last("B0 D01 D11 D11 D21 B0 D02 D22") == "delivered-twice");
  CHECK(cause_of_last("B0 D01 D01 D21").empty());
  CHECK(codes_in(history_of("B0 D11 D21 B1 D02 D22")) == "never-delivered");
}

TEST_CASE("a slip in an early clock costs that entry alone") {
  const spec::Assignment assignment = spec::load_assignment(source_path("specs/distributed"));
  const std::string answers = edited(read_file(source_path("reference/distributed/answers.yaml")),
                                     "[1, 2, 2, 1, 3, 4, 5, 4, 5, 5, 6]", "1 3 2 1 4 5 6 5 6 6 7");
  CHECK(mark_part("1", Folder({{"answers.yaml", answers}}).path(), true, assignment).score() ==
        21.63);
}

TEST_CASE("students get the headers that marking uses") {
  for (const std::string name : {"broadcast.hpp", "vector_clock.hpp"}) {
    CHECK(read_file(source_path("student_template/distributed/" + name)) ==
          read_file(source_path("specs/distributed/harness/" + name)));
  }
}

}  // TEST_SUITE("distributed")
