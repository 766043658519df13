#pragma once

#include <vector>

#include "gpu/protocol/protocol.hpp"

/// Guards protect the pinned and managed pages that queued work uses, so that a fault tells the
/// virtual GPU when, and on which line, the host uses them too.
namespace warpmark::preload {

extern thread_local bool is_in_host_function;

void set_guards(std::vector<protocol::Guard> guards);
/// Reports a host access. Returns whether the virtual GPU also wants the next one reported.
bool announce_touch(uint64_t address, uint64_t bytes, protocol::Touch touch);

/// Lifts the guards from a range while in scope, for the stand-in itself or for a system call.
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
