#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gpu/trace/trace.hpp"

namespace warpmark::card {

/// Adjusts measured times so that work ends no later than whatever waited for it. The device and
/// host clocks differ by microseconds, and a wait that seemed to end early would cost credits.
class Ordering {
 public:
  struct Stream {
    uint64_t handle = 0;
    bool non_blocking = false;
  };
  using Node = size_t;

  /// `call` is an index into the trace's calls; nullopt only marks a position in the stream.
  Node enqueue(Stream stream, std::optional<size_t> call);
  Node record_event(Stream stream, size_t call);
  void host_function(Stream stream, double time);
  void stream_waits(Stream stream, Node event);
  void host_waits(Node node, double until);
  void host_waits_for_all(double until);
  /// Records the elapsed time that the program read, which overrides the estimated times.
  void read_events(Node first, Node second, double seconds);
  std::optional<size_t> call_of(Node node) const { return steps_[node].call; }

  /// Assigns times to events and corrects the ends of work. An end of 0 means not measured.
  void settle(std::vector<trace::Call>& calls);

 private:
  struct Step {
    std::vector<Node> after;
    std::optional<size_t> call;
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
