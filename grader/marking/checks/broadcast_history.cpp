#include "marking/checks/broadcast_history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "marking/checks/reported.hpp"

namespace warpmark::checks {
namespace {

using Event = BroadcastHistory::Event;

constexpr size_t kEventFields = 5;
constexpr size_t kSummaryFields = 7;
constexpr double kMostProcesses = 64;
constexpr size_t kMostMessages = 2000;

class Judge {
 public:
  Judge(const BroadcastHistory& history, DeliveryOrder order)
      : history_(history),
        order_(order),
        delivered_(history.processes),
        known_(history.processes),
        is_tainted_(history.processes) {
    for (const Event& event : history.events) {
      if (event.is_delivery) ever_delivered_.emplace(event.process, event.message);
    }
  }

  std::vector<DeliveryFault> faults() {
    for (const Event& event : history_.events)
      event.is_delivery ? deliver(event) : broadcast(event);
    const std::optional<DeliveryFault> missing = first_missing();
    if (history_.was_flooded) {
      add({missing ? "flood" : "never-quiet",
           fmt::format("the run was stopped at tick {}, after {} packets and {} deliveries",
                       history_.end, history_.packets, history_.events.size() - messages_.size())});
    } else if (missing) {
      add(*missing);
    }
    return std::move(faults_);
  }

 private:
  struct Message {
    Event broadcast;
    /// The causes are what the origin had broadcast or delivered by then. The first ordering fault
    /// always involves a direct cause, so the transitive closure is not needed.
    std::vector<size_t> causes;
    bool is_after_taint = false;
  };

  std::string name_of(size_t message) const {
    const Event& sent = messages_[message - 1].broadcast;
    return fmt::format("m{} (broadcast by P{} at tick {})", message, sent.process, sent.tick);
  }

  void add(DeliveryFault fault) {
    if (std::ranges::count(faults_, fault.code, &DeliveryFault::code) == 0)
      faults_.push_back(std::move(fault));
  }

  /// A wrong delivery may corrupt the process's clock, and through its timestamps all others.
  void add_tainting(const Event& event, DeliveryFault fault) {
    fault.follows_from = first_taint_;
    if (first_taint_.empty()) first_taint_ = fault.code;
    is_tainted_[event.process] = true;
    add(std::move(fault));
  }

  void broadcast(const Event& event) {
    messages_.push_back({event, known_[event.process], !first_taint_.empty()});
    known_[event.process].push_back(event.message);
  }

  void deliver(const Event& event) {
    const std::string who = fmt::format("at tick {} P{} delivered", event.tick, event.process);
    if (event.message == 0)
      return add_tainting(event, {"never-sent", who + " a payload that nobody had broadcast"});
    const Message& message = messages_[event.message - 1];
    const size_t origin = message.broadcast.process;
    if (event.origin != static_cast<double>(origin)) {
      add({"wrong-origin", fmt::format("{} {} under another origin", who, name_of(event.message)),
           fmt::format("origin {}", origin), fmt::format("origin {}", event.origin)});
    }
    const auto [first, is_new] = delivered_[event.process].emplace(event.message, event.tick);
    if (!is_new) {
      return add_tainting(
          event, {"delivered-twice", fmt::format("{} {} again", who, name_of(event.message)),
                  "once", fmt::format("at ticks {} and {}", first->second, event.tick)});
    }
    if (origin != event.process && order_ == DeliveryOrder::Causal)
      known_[event.process].push_back(event.message);
    const auto skipped = std::ranges::find_if(message.causes, [&](size_t cause) {
      return !delivered_[event.process].contains(cause) && !is_left_out(event.process, cause);
    });
    if (order_ == DeliveryOrder::Any || skipped == message.causes.end()) return;
    const bool is_own = messages_[*skipped - 1].broadcast.process == origin;
    add_tainting(event, {"out-of-order",
                         fmt::format("{} {} without {}, which P{} had {} before it broadcast m{}",
                                     who, name_of(event.message), name_of(*skipped), origin,
                                     is_own ? "broadcast" : "delivered", event.message),
                         fmt::format("m{}, then m{}", *skipped, event.message),
                         fmt::format("m{} first", event.message)});
  }

  /// Never delivering one's own message is a fault, but not an ordering fault.
  bool is_left_out(size_t process, size_t message) const {
    return messages_[message - 1].broadcast.process == process &&
           !ever_delivered_.contains({process, message});
  }

  std::optional<DeliveryFault> first_missing() const {
    size_t count = 0;
    for (const auto& delivered : delivered_) count += delivered.size();
    for (size_t message = 1; message <= messages_.size(); ++message) {
      for (size_t process = 0; process < history_.processes; ++process) {
        if (delivered_[process].contains(message)) continue;
        const bool is_own = messages_[message - 1].broadcast.process == process;
        return DeliveryFault{
            "never-delivered",
            fmt::format("P{} had not delivered {}{} when the run ended, at tick {}", process,
                        is_own ? "its own " : "", name_of(message), history_.end),
            fmt::format("{} different deliveries", messages_.size() * history_.processes),
            std::to_string(count),
            is_tainted_[process] || messages_[message - 1].is_after_taint ? first_taint_ : ""};
      }
    }
    return std::nullopt;
  }

  const BroadcastHistory& history_;
  const DeliveryOrder order_;
  std::vector<Message> messages_;
  /// Each process has the tick of each of its deliveries, and the causes of its next broadcast.
  std::vector<std::map<size_t, double>> delivered_;
  std::vector<std::vector<size_t>> known_;
  std::vector<bool> is_tainted_;
  std::string first_taint_;
  std::set<std::pair<size_t, size_t>> ever_delivered_;
  std::vector<DeliveryFault> faults_;
};

}  // namespace

bool BroadcastHistory::has_remote_delivery() const {
  std::map<size_t, size_t> origins;
  for (const Event& event : events) {
    if (event.message > 0 &&
        origins.emplace(event.message, event.process).first->second != event.process)
      return true;
  }
  return false;
}

std::optional<BroadcastHistory> broadcast_history_of(const evidence::Run& run) {
  const auto summary = reported_numbers(run, "summary");
  const auto numbers = reported_numbers(run, "events");
  if (!summary || !numbers || summary->size() != kSummaryFields ||
      numbers->size() % kEventFields != 0)
    return std::nullopt;
  const std::vector<double>& fields = *summary;
  if (!(fields[0] >= 1 && fields[0] <= kMostProcesses)) return std::nullopt;
  BroadcastHistory history{static_cast<size_t>(fields[0]),
                           {},
                           fields[1],
                           fields[2],
                           fields[3],
                           fields[4],
                           fields[5],
                           fields[6] != 0};
  size_t broadcasts = 0;
  for (auto row = numbers->begin(); row != numbers->end(); row += kEventFields) {
    const bool is_delivery = row[1] != 0;
    if (!is_delivery) ++broadcasts;
    const auto newest = static_cast<double>(broadcasts);
    const bool is_known = is_delivery ? row[3] >= 0 && row[3] <= newest : row[3] == newest;
    if (!(row[2] >= 0 && row[2] < static_cast<double>(history.processes)) || !is_known ||
        broadcasts > kMostMessages)
      return std::nullopt;
    history.events.push_back(
        {row[0], is_delivery, static_cast<size_t>(row[2]), static_cast<size_t>(row[3]), row[4]});
  }
  return history;
}

std::vector<DeliveryFault> faults_in(const BroadcastHistory& history, DeliveryOrder order) {
  return Judge(history, order).faults();
}

}  // namespace warpmark::checks
