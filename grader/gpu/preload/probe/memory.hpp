#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/trace/trace.hpp"

namespace warpmark::preload {

class Memory {
 public:
  struct Allocation {
    uint64_t address = 0;
    uint64_t bytes = 0;
    trace::MemoryKind kind = trace::MemoryKind::Device;
    bool is_argument = false;
    /// A small allocation passed to a kernel keeps its last contents here, for replays.
    std::optional<std::string> contents;
  };

  void add(uint64_t address, uint64_t bytes, trace::MemoryKind kind);
  void remove(uint64_t address) { live_.erase(address); }
  void clear();
  void pin(uint64_t address, uint64_t bytes) { pinned_[address] = bytes; }
  void unpin(uint64_t address) { pinned_.erase(address); }

  /// Translates an address in or just past an allocation to a log address; others are unchanged.
  uint64_t logged(uint64_t address) const;
  Allocation* at_logged(uint64_t address);
  bool is_pageable(uint64_t address) const;
  bool is_on_device(uint64_t address) const;
  bool was_ever_allocated(uint64_t address) const;

  static void keep_contents(Allocation& allocation);
  void keep_arguments();

 private:
  std::vector<Allocation> all_;
  std::map<uint64_t, size_t> live_;
  std::map<uint64_t, uint64_t> pinned_;
};

}  // namespace warpmark::preload
