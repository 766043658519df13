#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace warpmark::vgpu {

/// A piece of work, by its place in a chain of pieces that follow each other.
struct Step {
  size_t chain = 0;
  uint64_t number = 0;
};

/// The work that is surely done at some point, as a vector clock: how much of each chain.
class Progress {
 public:
  bool includes(Step step) const {
    return step.chain < done_.size() && step.number <= done_[step.chain];
  }
  void join(const Progress& other);
  /// Adds a step to a chain that is done here, so that chains stay as few as things run at once.
  Step extend(Progress& all);

  bool operator==(const Progress&) const = default;

 private:
  std::vector<uint64_t> done_;
};

/// What CUDA guarantees about the order of queued work, whatever the times turn out to be. The
/// host's threads count as one, since their own locks are not seen.
class StreamOrder {
 public:
  static constexpr uint64_t kLegacy = 0;

  struct Stream {
    bool blocking = true;
    Progress progress;
    /// Its last wait was for an event that had no record, or for one recorded in this stream.
    bool awaited_nothing = false;
    std::optional<uint64_t> awaited;
  };

  void create_stream(uint64_t stream, bool blocking) { streams_[stream] = {blocking}; }
  void destroy_stream(uint64_t stream) { streams_.erase(stream); }
  void destroy_event(uint64_t event) { events_.erase(event); }
  const Stream& stream(uint64_t stream) const { return streams_.at(stream); }

  /// Makes the stream's next work follow all that it must, and `more`.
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
