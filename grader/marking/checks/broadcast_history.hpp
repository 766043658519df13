#pragma once

#include <optional>
#include <string>
#include <vector>

#include "execution/evidence/run.hpp"

/// Who broadcast and who delivered what, as a harness reports it.
namespace warpmark::checks {

struct BroadcastHistory {
  struct Event {
    double tick = 0;
    bool is_delivery = false;
    size_t process = 0;
    /// Broadcasts are numbered from 1, in their order; 0 is something that nobody broadcast.
    size_t message = 0;
    /// Whom a delivery names as the message's origin.
    double origin = 0;
  };
  size_t processes = 0;
  std::vector<Event> events;
  double end = 0;
  double packets = 0;
  /// Of the last packet.
  double last_sent = 0;
  double last_sender = 0;
  double last_receiver = 0;
  /// The harness gave up, because there was too much to simulate.
  bool was_flooded = false;

  bool has_remote_delivery() const;
};

/// From the reports `events` and `summary`. Empty if they are absent or make no sense.
std::optional<BroadcastHistory> broadcast_history_of(const evidence::Run& run);

enum class DeliveryOrder { Any, Fifo, Causal };

struct DeliveryFault {
  std::string code;
  /// A clause that names the messages.
  std::string what;
  std::string expected;
  std::string observed;
  /// The code of an earlier fault that may be all there is to it.
  std::string follows_from;
};

/// The first of each code, in the order in which they happened.
std::vector<DeliveryFault> faults_in(const BroadcastHistory& history, DeliveryOrder order);

}  // namespace warpmark::checks
