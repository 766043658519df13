#include "models/distributed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <utility>

#include "models/wrap.hpp"

namespace warpmark::models {
namespace {

constexpr size_t kProcesses = 3;
constexpr size_t kEvents = 11;
constexpr size_t kMessages = 4;
constexpr int64_t kMostEvents = 26;

size_t processes_in(const History& history) {
  return std::ranges::max(history, {}, &Event::process).process + 1;
}

std::string name_of(size_t event) { return {static_cast<char>('a' + event)}; }

/// Returns the clock of the first event that `clocks` lacks. A Lamport clock has width 1.
Numbers next_clock(const History& history, const std::vector<Numbers>& clocks, size_t width,
                   Receipt receipt) {
  const Event& event = history.at(clocks.size());
  Numbers clock(width);
  for (size_t i = 0; i < clocks.size(); ++i) {
    if (clocks[i].size() != width) throw ModelError("the clocks differ in length");
    if (history[i].process == event.process) clock = clocks[i];
  }
  for (size_t i = 0; event.send && receipt != Receipt::IgnoresStamp && i < width; ++i) {
    if (receipt == Receipt::OnlySendersEntry && i != history[*event.send].process % width) continue;
    const double stamp = clocks[*event.send][i];
    clock[i] = receipt == Receipt::WithoutMaximum ? stamp : std::max(clock[i], stamp);
  }
  if (!event.send || receipt != Receipt::WithoutTick) ++clock[event.process % width];
  return clock;
}

std::vector<Numbers> clocks_of(const History& history, size_t width, Receipt receipt) {
  std::vector<Numbers> clocks;
  while (clocks.size() < history.size())
    clocks.push_back(next_clock(history, clocks, width, receipt));
  return clocks;
}

History random_history(std::mt19937_64& random) {
  History history;
  std::vector<size_t> under_way;
  size_t sent = 0;
  while (history.size() < kEvents) {
    Event event{random() % kProcesses};
    const auto arriving = std::ranges::find_if(
        under_way, [&](size_t send) { return history[send].process != event.process; });
    const uint64_t die = random() % 6;
    if (die < 3 && arriving != under_way.end()) {
      event.send = *arriving;
      under_way.erase(arriving);
    } else if (die % 2 == 1 && sent < kMessages) {
      under_way.push_back(history.size());
      ++sent;
    }
    history.push_back(event);
  }
  return sent == kMessages && under_way.empty() ? history : History{};
}

bool is_instructive(const History& history) {
  for (size_t process = 0; process < kProcesses; ++process) {
    if (std::ranges::count(history, process, &Event::process) < 3) return false;
  }
  return lamport_clocks(history, Receipt::WithoutMaximum) != lamport_clocks(history) &&
         lamport_clocks(history, Receipt::IgnoresStamp) != lamport_clocks(history) &&
         vector_clocks(history, Receipt::OnlySendersEntry) != vector_clocks(history) &&
         telling_pairs(history).size() == 5;
}

History history_in(const List& table) {
  History history;
  for (const Numbers& row : rows_of(table)) {
    if (row.size() != 2 || std::ssize(history) == kMostEvents)
      throw ModelError("a history has up to 26 rows, each a process and a send or -1");
    Event event{static_cast<size_t>(whole_number({row[0]}, 0, 7))};
    if (const int64_t send = whole_number({row[1]}, -1, std::ssize(history) - 1); send >= 0)
      event.send = send;
    history.push_back(event);
  }
  if (history.empty()) throw ModelError("a history has at least one event");
  return history;
}

WorkedList history(Quantity seed) {
  std::vector<Numbers> rows;
  for (const Event& event : generated_history(whole_number(seed, 0, int64_t{1} << 53))) {
    rows.push_back(
        {static_cast<double>(event.process), event.send ? static_cast<double>(*event.send) : -1});
  }
  return {table_of(rows), ""};
}

std::string working_of(const History& history, const std::vector<Numbers>& clocks) {
  const auto show = [](const Numbers& clock) {
    return fmt::format(fmt::runtime(clock.size() == 1 ? "{}" : "({})"), fmt::join(clock, ", "));
  };
  std::string working;
  std::vector<Numbers> last(processes_in(history), Numbers(clocks.front().size()));
  for (size_t i = 0; i < history.size(); ++i) {
    const auto& [process, send] = history[i];
    const std::string before = show(std::exchange(last[process], clocks[i]));
    working += fmt::format("{} on P{}: {} and a tick make {}\n", name_of(i), process,
                           send ? fmt::format("the maximum of {} and {}'s {}", before,
                                              name_of(*send), show(clocks[*send]))
                                : before,
                           show(clocks[i]));
  }
  return working;
}

template <Receipt kReceipt>
WorkedList worked_lamport_clocks(const List& table) {
  const History events = history_in(table);
  return {list_of(lamport_clocks(events, kReceipt)),
          working_of(events, clocks_of(events, 1, kReceipt))};
}

template <Receipt kReceipt>
WorkedList worked_vector_clocks(const List& table) {
  const History events = history_in(table);
  const std::vector<Numbers> clocks = vector_clocks(events, kReceipt);
  return {table_of(clocks), working_of(events, clocks)};
}

/// `above` is a list of Lamport clocks or a table of vector clocks.
WorkedValue clock_after(const List& table, const List& above) {
  const History events = history_in(table);
  const bool is_lamport = above.rows.empty();
  std::vector<Numbers> clocks = is_lamport ? std::vector<Numbers>() : rows_of(above);
  for (const Quantity clock : above.items) clocks.push_back({clock.value});
  if (clocks.size() >= events.size()) throw ModelError("the history has no further event");
  const Numbers clock =
      next_clock(events, clocks, is_lamport ? 1 : processes_in(events), Receipt::Right);
  return {is_lamport ? Value(Quantity{clock.front()}) : Value(list_of(clock)), ""};
}

size_t event_in(const std::vector<Numbers>& clocks, Quantity event) {
  return whole_number(event, 0, std::ssize(clocks) - 1);
}

Worked order_of_events(const List& table, const List& pair) {
  const std::vector<Numbers> clocks = rows_of(table);
  if (pair.items.size() != 2) throw ModelError("a list of two events is needed here");
  const size_t first = event_in(clocks, pair.items[0]);
  const size_t second = event_in(clocks, pair.items[1]);
  return {{static_cast<double>(order_of(clocks[first], clocks[second]))},
          fmt::format("{} has {}, and {} has {}\n", name_of(first), to_string(table.rows[first]),
                      name_of(second), to_string(table.rows[second]))};
}

/// The returned events are numbered from 1, like the options of a choice.
WorkedList concurrent_events(const List& table, Quantity event) {
  const std::vector<Numbers> clocks = rows_of(table);
  const size_t chosen = event_in(clocks, event);
  Numbers events;
  for (size_t i = 0; i < clocks.size(); ++i) {
    if (i != chosen && order_of(clocks[i], clocks[chosen]) == Order::Concurrent)
      events.push_back(static_cast<double>(i + 1));
  }
  return {list_of(events), fmt::format("those with one entry above and one below {}'s {}\n",
                                       name_of(chosen), to_string(table.rows[chosen]))};
}

Worked middling_event(const List& table) {
  const List clocks = table_of(vector_clocks(history_in(table)));
  Numbers distances;
  for (size_t i = 0; i < clocks.rows.size(); ++i) {
    const auto count = std::ssize(concurrent_events(clocks, {static_cast<double>(i)}).value.items);
    distances.push_back(static_cast<double>(std::abs(3 * count - std::ssize(clocks.rows))));
  }
  const auto best = std::min_element(distances.rbegin(), distances.rend());
  return {{static_cast<double>(distances.rend() - best - 1)}, ""};
}

WorkedList pairs_of(const List& table) {
  std::vector<Numbers> rows;
  for (const auto& [first, second] : telling_pairs(history_in(table)))
    rows.push_back({static_cast<double>(first), static_cast<double>(second)});
  return {table_of(rows), ""};
}

/// Each row of `waiting` is a sender and its stamp. The returned rows are numbered from 1.
WorkedList deliverable(const List& delivered, const List& waiting) {
  const Numbers counts = numbers_of(delivered);
  WorkedList result;
  double place = 0;
  for (const Numbers& row : rows_of(waiting)) {
    if (row.size() != counts.size() + 1) throw ModelError("each row is a sender and its stamp");
    const size_t sender = whole_number({row[0]}, 0, std::ssize(counts) - 1);
    const Numbers stamp(row.begin() + 1, row.end());
    const bool is_due = is_deliverable(counts, sender, stamp);
    ++place;
    if (is_due) result.value.items.push_back({place});
    result.working += fmt::format("{} from P{} after {}: {}\n", to_string(list_of(stamp)), sender,
                                  to_string(delivered), is_due ? "now" : "not now");
  }
  return result;
}

std::string event_name(Quantity event) { return name_of(whole_number(event, 0, kMostEvents - 1)); }
std::string drawn_history(const List& table) { return drawing_of(history_in(table)); }

}  // namespace

Numbers lamport_clocks(const History& history, Receipt receipt) {
  Numbers clocks;
  for (const Numbers& clock : clocks_of(history, 1, receipt)) clocks.push_back(clock.front());
  return clocks;
}

std::vector<Numbers> vector_clocks(const History& history, Receipt receipt) {
  return clocks_of(history, processes_in(history), receipt);
}

Order order_of(const Numbers& first, const Numbers& second) {
  if (first == second || first.size() != second.size())
    throw ModelError("two events have different clocks of one length");
  if (std::ranges::equal(first, second, std::less_equal{})) return Order::Before;
  return std::ranges::equal(first, second, std::greater_equal{}) ? Order::After : Order::Concurrent;
}

History generated_history(uint64_t seed) {
  std::mt19937_64 random(seed);
  for (;;) {
    if (History history = random_history(random); is_instructive(history)) return history;
  }
}

std::vector<EventPair> telling_pairs(const History& history) {
  const std::vector<Numbers> clocks = vector_clocks(history);
  const std::vector<Numbers> direct = vector_clocks(history, Receipt::OnlySendersEntry);
  const Numbers lamport = lamport_clocks(history);
  const auto is = [&](Order order, size_t a, size_t b) {
    return order_of(clocks[a], clocks[b]) == order;
  };
  const auto is_heard_of = [&](size_t a, size_t b) {
    return direct[b][history[a].process] >= clocks[a][history[a].process];
  };
  const std::array<std::function<bool(size_t, size_t)>, 5> wanted{
      [&](size_t a, size_t b) { return is(Order::Before, a, b) && !is_heard_of(a, b); },
      [&](size_t a, size_t b) { return is(Order::After, a, b); },
      [&](size_t a, size_t b) {
        return is(Order::Concurrent, a, b) && lamport[a] + 1 < lamport[b];
      },
      [&](size_t a, size_t b) { return is(Order::Concurrent, a, b) && lamport[a] > lamport[b]; },
      [&](size_t a, size_t b) { return is(Order::Before, a, b) && history[b].send != a; }};
  // Pairs prefer the events that were used least so far, and among those the latest.
  std::vector<size_t> uses(history.size());
  std::vector<EventPair> pairs;
  for (const auto& fits : wanted) {
    std::optional<EventPair> best;
    for (size_t a = 0; a < history.size(); ++a) {
      for (size_t b = 0; b < history.size(); ++b) {
        const bool is_new = std::ranges::count(pairs, EventPair{a, b}) == 0 &&
                            std::ranges::count(pairs, EventPair{b, a}) == 0;
        if (history[a].process != history[b].process && is_new && fits(a, b) &&
            (!best || uses[a] + uses[b] <= uses[best->first] + uses[best->second]))
          best = {a, b};
      }
    }
    if (!best) break;
    ++uses[best->first];
    ++uses[best->second];
    pairs.push_back(*best);
  }
  return pairs;
}

std::string drawing_of(const History& history) {
  const size_t processes = processes_in(history);
  const auto line = [&](const std::function<std::string(size_t)>& cell) {
    std::string text;
    for (size_t process = 0; process < processes; ++process)
      text += fmt::format("{:<26}", cell(process));
    return text.substr(0, text.find_last_not_of(' ') + 1);
  };
  std::string drawing = line([](size_t process) { return fmt::format("P{}", process); });
  std::map<size_t, size_t> messages;
  for (size_t i = 0; i < history.size(); ++i) {
    std::string what = name_of(i);
    if (const auto send = history[i].send)
      what += fmt::format(" <-- receives m{} ({})", messages.at(*send), name_of(*send));
    if (const auto receipt = std::ranges::find(history, std::optional(i), &Event::send);
        receipt != history.end()) {
      messages.emplace(i, messages.size() + 1);
      what += fmt::format(" --> sends m{} to P{}", messages.at(i), receipt->process);
    }
    drawing += "\n" + line([](size_t /*process*/) { return "|"; });
    drawing +=
        "\n" + line([&](size_t process) { return process == history[i].process ? what : "|"; });
  }
  return drawing + "\n" + line([](size_t /*process*/) { return "v"; });
}

bool is_deliverable(const Numbers& delivered, size_t sender, const Numbers& stamp) {
  for (size_t i = 0; i < stamp.size(); ++i) {
    if (i == sender ? stamp[i] != delivered[i] + 1 : stamp[i] > delivered[i]) return false;
  }
  return true;
}

void add_distributed_functions(FunctionTable& table) {
  table.insert({
      {"clock_after", wrap(clock_after)},
      {"concurrent_events", wrap(concurrent_events)},
      {"deliverable", wrap(deliverable)},
      {"drawn_history", wrap(drawn_history)},
      {"event_name", wrap(event_name)},
      {"generated_history", wrap(history)},
      {"lamport_clocks", wrap(worked_lamport_clocks<Receipt::Right>)},
      {"lamport_clocks_ignoring_stamps", wrap(worked_lamport_clocks<Receipt::IgnoresStamp>)},
      {"lamport_clocks_without_maximum", wrap(worked_lamport_clocks<Receipt::WithoutMaximum>)},
      {"lamport_clocks_without_tick", wrap(worked_lamport_clocks<Receipt::WithoutTick>)},
      {"middling_event", wrap(middling_event)},
      {"order_of_events", wrap(order_of_events)},
      {"telling_pairs", wrap(pairs_of)},
      {"vector_clocks", wrap(worked_vector_clocks<Receipt::Right>)},
      {"vector_clocks_of_senders_only", wrap(worked_vector_clocks<Receipt::OnlySendersEntry>)},
      {"vector_clocks_without_tick", wrap(worked_vector_clocks<Receipt::WithoutTick>)},
  });
}

}  // namespace warpmark::models
