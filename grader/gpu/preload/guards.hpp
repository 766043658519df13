#pragma once

#include <vector>

#include "gpu/protocol/protocol.hpp"

/// Pages of pinned and managed memory that queued work uses are protected, so that the virtual GPU
/// learns when the host uses them too, and on which line.
namespace warpmark::preload {

/// Set while this thread runs a host function.
extern thread_local bool is_in_host_function;

void set_guards(std::vector<protocol::Guard> guards);
/// Tells the virtual GPU of the host's use. Returns whether it wants to hear of the next one.
bool announce_touch(uint64_t address, uint64_t bytes, protocol::Touch touch);

/// Lifts the guards from a range, for the stand-in itself or for a system call, which would fail.
class Unguarded {
 public:
  Unguarded(uint64_t address, uint64_t bytes);
  ~Unguarded();
  Unguarded(const Unguarded&) = delete;
  Unguarded& operator=(const Unguarded&) = delete;

  bool was_guarded() const { return was_guarded_; }

 private:
  protocol::Guard pages_;
  bool is_listed_ = false;
  bool was_guarded_ = false;
};

}  // namespace warpmark::preload
