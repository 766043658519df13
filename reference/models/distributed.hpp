#pragma once

#include <cstdint>
#include <optional>

#include "models/functions.hpp"

/// Histories of processes that exchange messages, and their logical clocks.
namespace warpmark::models {

struct Event {
  size_t process = 0;
  /// For a receipt, the earlier event that sent the message.
  std::optional<size_t> send;
};

/// In an order in which the events could have happened. Specs hold it as a table, with the process
/// and the send, or -1, in each row.
using History = std::vector<Event>;

/// What a receipt does to a clock: by the rule, or by one of the usual mistakes.
enum class Receipt { Right, WithoutMaximum, WithoutTick, IgnoresStamp, OnlySendersEntry };

Numbers lamport_clocks(const History& history, Receipt receipt = Receipt::Right);
std::vector<Numbers> vector_clocks(const History& history, Receipt receipt = Receipt::Right);

/// The numbers are those of the options of a choice.
enum class Order { Before = 1, After, Concurrent };
/// Of two different events. Throws a ModelError for clocks that are equal or differ in length.
Order order_of(const Numbers& first, const Numbers& second);

/// Eleven events of three processes with four messages, in which each mistake of `Receipt` shows,
/// and which has all the `telling_pairs`.
History generated_history(uint64_t seed);

using EventPair = std::pair<size_t, size_t>;
/// Five pairs of events on different processes: one before the other only by way of a third
/// process; one after the other; two concurrent ones, whose Lamport clocks rise and fall; and one
/// more before the other. Fewer if the history lacks one.
std::vector<EventPair> telling_pairs(const History& history);

/// A column for each process, with time going down. The events are called a, b, c, ...
std::string drawing_of(const History& history);

/// Whether a process that has delivered so many broadcasts of each sender may deliver this one.
bool is_deliverable(const Numbers& delivered, size_t sender, const Numbers& stamp);

void add_distributed_functions(FunctionTable& table);

}  // namespace warpmark::models
