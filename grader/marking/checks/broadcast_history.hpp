#pragma once

#include <optional>
#include <string>
#include <vector>

#include "execution/evidence/run.hpp"

namespace warpmark::checks {

struct BroadcastHistory {
  struct Event {
    double tick = 0;
    bool is_delivery = false;
    size_t process = 0;
    /// Broadcasts are numbered in order from 1; 0 stands for a payload that nobody broadcast.
    size_t message = 0;
    double origin = 0;
  };
  size_t processes = 0;
  std::vector<Event> events;
  double end = 0;
  double packets = 0;
  /// These three fields give the tick and the endpoints of the last packet.
  double last_sent = 0;
  double last_sender = 0;
  double last_receiver = 0;
  /// The harness stopped early because there was too much to simulate.
  bool was_flooded = false;

  bool has_remote_delivery() const;
};

/// Parses the reports `events` and `summary`. Returns nothing if either is absent or malformed.
std::optional<BroadcastHistory> broadcast_history_of(const evidence::Run& run);

enum class DeliveryOrder { Any, Fifo, Causal };

struct DeliveryFault {
  std::string code;
  std::string what;
  std::string expected;
  std::string observed;
  /// This is the code of an earlier fault that may have caused this one, or empty.
  std::string follows_from;
};

/// Returns the first fault of each code, in the order in which they happened.
std::vector<DeliveryFault> faults_in(const BroadcastHistory& history, DeliveryOrder order);

}  // namespace warpmark::checks
