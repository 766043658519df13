#pragma once

#include <cstdint>
#include <optional>

#include "models/functions.hpp"

namespace warpmark::models {

struct Event {
  size_t process = 0;
  /// A receive event has the index of the event that sent its message.
  std::optional<size_t> send;
};

/// Events are in a causal order. Specs write each as a table row: process, then send or -1.
using History = std::vector<Event>;

/// Selects how a receive updates a clock: correctly, or with a common student mistake.
enum class Receipt { Right, WithoutMaximum, WithoutTick, IgnoresStamp, OnlySendersEntry };

Numbers lamport_clocks(const History& history, Receipt receipt = Receipt::Right);
std::vector<Numbers> vector_clocks(const History& history, Receipt receipt = Receipt::Right);

/// The values are the option numbers of a choice question.
enum class Order { Before = 1, After, Concurrent };
/// Throws ModelError if the clocks are equal or differ in length.
Order order_of(const Numbers& first, const Numbers& second);

/// Returns eleven events on three processes with four messages. The history exposes each mistake in
/// `Receipt` and has all five `telling_pairs`.
History generated_history(uint64_t seed);

using EventPair = std::pair<size_t, size_t>;
/// Returns up to five pairs of events on different processes: one ordered only through a third
/// process, one in reverse order, two concurrent ones whose Lamport clocks rise and fall, and one
/// more in order.
std::vector<EventPair> telling_pairs(const History& history);

std::string drawing_of(const History& history);

/// `delivered` counts the broadcasts from each sender that the process has delivered.
bool is_deliverable(const Numbers& delivered, size_t sender, const Numbers& stamp);

void add_distributed_functions(FunctionTable& table);

}  // namespace warpmark::models
