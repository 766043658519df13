#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

namespace warpmark::vgpu {

/// Keeps virtual time. Work is computed at once, in the order of the calls; here it gets the start
/// and the end that it would have on hardware, and the host runs ahead of it or waits.
class Timeline {
 public:
  enum Engine { Compute, Upload, Download, kEngines };
  static constexpr uint64_t kDefaultStream = 0;

  struct Span {
    double start = 0;
    double end = 0;
  };
  struct Event {
    bool timed = true;
    std::optional<double> time;
    /// This indexes the trace's calls.
    size_t call = 0;
    /// These are Timeline::queued() and the host's CPU time when the event was recorded.
    uint64_t queued = 0;
    double cpu_seconds = 0;
  };

  Timeline();

  double now() const { return now_; }
  void pass(double seconds) { now_ += seconds; }
  void wait_until(double time);

  uint64_t create_stream(bool blocking);
  bool has_stream(uint64_t stream) const;
  bool destroy_stream(uint64_t stream);
  uint64_t create_event(bool timed);
  Event* event(uint64_t handle);
  bool destroy_event(uint64_t handle) { return events_.erase(handle) > 0; }
  void destroy_streams_and_events();

  /// Copies take their engine in turn. Computations overlap while their shares add up to 1 at most.
  Span enqueue(uint64_t stream, Engine engine, double seconds, double share = 1);
  /// Holds the stream's later work back until `time`, and returns when the stream gets there.
  double mark(uint64_t stream, double time = 0);
  double stream_done(uint64_t stream) const;
  double device_done() const { return device_done_; }
  uint64_t queued() const { return queued_; }

  /// A host function runs at its stream's time and holds the stream back, but not the host.
  void begin_host_function(uint64_t stream);
  void end_host_function(uint64_t stream);

 private:
  struct Stream {
    bool blocking = true;
    double done = 0;
  };

  /// Reserves the first interval from `ready` on that has room for the share; returns its start.
  double book(double ready, double seconds, double share);

  double now_ = 0;
  /// The host's own time is saved here while host functions run.
  double suspended_at_ = 0;
  uint64_t host_functions_ = 0;
  uint64_t queued_ = 0;
  /// Each entry is the share of the SMs that is taken from its time until the next entry's.
  std::map<double, double> load_{{0, 0}};
  double device_done_ = 0;
  double blocking_streams_done_ = 0;
  std::array<double, kEngines> engine_done_{};
  std::map<uint64_t, Stream> streams_;
  std::map<uint64_t, Event> events_;
  uint64_t next_handle_ = 0x1000;
};

}  // namespace warpmark::vgpu
