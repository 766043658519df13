#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gpu/trace/trace.hpp"

namespace warpmark::card {

/// The device's clock and the host's differ by microseconds, and a wait that is a little early
/// would cost credits. So measured times are made to agree with what CUDA guarantees: work ends no
/// later than whatever waited for it.
class Ordering {
 public:
  struct Stream {
    uint64_t handle = 0;
    bool runs_apart = false;
  };
  using Node = size_t;

  /// Work or an event of the call with this index; none, to keep a place in the stream only.
  Node enqueue(Stream stream, std::optional<size_t> call);
  Node record_event(Stream stream, size_t call);
  /// The host has run something at this time, from within the stream.
  void host_function(Stream stream, double time);
  void stream_waits(Stream stream, Node event);
  void host_waits(Node node, double until);
  void host_waits_for_all(double until);
  /// What the program was told about two events; it is exact where their times are estimates.
  void read_events(Node first, Node second, double seconds);
  std::optional<size_t> call_of(Node node) const { return steps_[node].call; }

  /// Gives events their times, and work its end. Work whose end is 0 was not measured.
  void settle(std::vector<trace::Call>& calls);

 private:
  struct Step {
    std::vector<Node> after;
    std::optional<size_t> call;
    /// Of events and of the host's waits.
    std::optional<double> time;
    bool is_event = false;
  };

  void add_wait(std::vector<Node> after, double until);
  void estimate_events(const std::vector<trace::Call>& calls);
  void apply_readings();

  std::vector<Step> steps_;
  std::map<uint64_t, std::pair<Node, Stream>> tails_;
  std::optional<Node> last_wait_;
  std::multimap<Node, std::pair<Node, double>> readings_;
};

}  // namespace warpmark::card
