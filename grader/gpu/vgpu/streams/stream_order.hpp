#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace warpmark::vgpu {

/// Identifies a piece of work by its place in a chain of pieces that run one after another.
struct Step {
  size_t chain = 0;
  uint64_t number = 0;
};

/// Progress is a vector clock: it holds how much of each chain is certain to be done.
class Progress {
 public:
  bool includes(Step step) const {
    return step.chain < done_.size() && step.number <= done_[step.chain];
  }
  void join(const Progress& other);
  /// Adds a step to a chain that is finished here, if there is one, which keeps the chains few.
  Step extend(Progress& all);

  bool operator==(const Progress&) const = default;

 private:
  std::vector<uint64_t> done_;
};

/// Tracks the order that CUDA guarantees for queued work, whatever the times turn out to be. The
/// host's threads count as one, since their own locks are not seen.
class StreamOrder {
 public:
  static constexpr uint64_t kLegacy = 0;

  struct Stream {
    bool blocking = true;
    Progress progress;
    /// The last wait was for an event with no record, or for one recorded in the stream `awaited`.
    bool awaited_nothing = false;
    std::optional<uint64_t> awaited;
  };

  void create_stream(uint64_t stream, bool blocking) { streams_[stream] = {blocking}; }
  void destroy_stream(uint64_t stream) { streams_.erase(stream); }
  void destroy_event(uint64_t event) { events_.erase(event); }
  const Stream& stream(uint64_t stream) const { return streams_.at(stream); }

  /// Orders the stream's next work after all that CUDA makes it wait for, and after `more`.
  const Progress& advance(uint64_t stream, const Progress& more = {});
  Step enqueue(uint64_t stream);
  void record_event(uint64_t event, uint64_t stream) { events_[event] = {advance(stream), stream}; }
  void stream_waits(uint64_t stream, uint64_t event);

  void host_waits(const Progress& progress) { host_.join(progress); }
  void host_waits_for_device() { host_ = all_; }
  void host_waits_for_stream(uint64_t stream);
  void host_waits_for_event(uint64_t event);
  const Progress& host() const { return host_; }

 private:
  struct Event {
    Progress progress;
    uint64_t stream = 0;
  };

  std::map<uint64_t, Stream> streams_{{kLegacy, {}}};
  std::map<uint64_t, Event> events_;
  Progress host_;
  Progress of_blocking_streams_;
  Progress all_;
};

}  // namespace warpmark::vgpu
