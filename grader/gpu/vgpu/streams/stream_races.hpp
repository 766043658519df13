#pragma once

#include <functional>
#include <map>
#include <memory>

#include "gpu/protocol/protocol.hpp"
#include "gpu/vgpu/streams/queued_work.hpp"

namespace warpmark::vgpu {

/// Finds queued work that uses the same bytes as other work, or as the host, in no fixed order.
class StreamRaces {
 public:
  using Report = std::function<void(trace::HostFault)>;

  explicit StreamRaces(Report report) : report_(std::move(report)) {}

  StreamOrder order;

  void enqueue(QueuedWork work, const Uses& uses);
  void forget(uint64_t allocation) { pending_.erase(allocation); }

  /// A host function's uses are sampled by guarding all of `visible` for its first accesses.
  void begin_host_function(QueuedWork work, Uses visible);
  void end_host_function();

  /// The host is about to use guarded bytes. Returns whether to guard their page again afterwards.
  bool touch(ByteRange range, protocol::Touch touch, bool by_host_function, int stack);
  void read_clock(int stack);
  /// Returns the pages on which host accesses must trap, or nothing if they have not changed.
  std::optional<std::vector<protocol::Guard>> changed_guards();

 private:
  struct Pending {
    Use use;
    std::shared_ptr<const QueuedWork> work;
    bool has_raced_with_host = false;
  };

  void check(const QueuedWork& work, const Use& use);
  void keep(const std::shared_ptr<const QueuedWork>& work, const Use& use);
  void sample_host_function(ByteRange range, protocol::Touch touch, int stack);
  Progress known_to_host(bool in_host_function) const;

  Report report_;
  /// Uses are listed by allocation address, oldest first. Work that is waited for may linger.
  std::map<uint64_t, std::vector<Pending>> pending_;
  /// The program may have waited for a flag that a host function has set.
  Progress signalled_;
  std::optional<QueuedWork> host_function_;
  Uses sampled_;
  int samples_left_ = 0;
  /// This holds the latest work of each chain since the clock was last read.
  std::optional<std::map<size_t, std::shared_ptr<const QueuedWork>>> timed_;

  uint64_t touches_ = 0;
  std::vector<protocol::Guard> guards_;
  Progress guarded_at_;
  bool guards_are_stale_ = false;
};

}  // namespace warpmark::vgpu
