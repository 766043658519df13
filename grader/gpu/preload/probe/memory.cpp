#include "memory.hpp"

#include <cuda.h>

#include <algorithm>
#include "gpu/trace/probe_log.hpp"
#include "gpu/trace/seeded.hpp"

namespace warpmark::preload {

void Memory::add(uint64_t address, uint64_t bytes, trace::MemoryKind kind) {
  if (bytes > 0) live_[address] = all_.size();
  all_.push_back({address, bytes, kind});
}

void Memory::clear() {
  live_.clear();
  pinned_.clear();
}

uint64_t Memory::logged(uint64_t address) const {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return address;
  const auto [start, number] = *std::prev(after);
  return address - start <= all_[number].bytes ? trace::logged_address(number) + (address - start)
                                               : address;
}

Memory::Allocation* Memory::at_logged(uint64_t address) {
  const int64_t number = trace::logged_allocation(address);
  return number >= 0 && number < std::ssize(all_) ? &all_[number] : nullptr;
}

bool Memory::is_pageable(uint64_t address) const {
  const auto after = pinned_.upper_bound(address);
  const bool is_pinned =
      after != pinned_.begin() && address - std::prev(after)->first < std::prev(after)->second;
  return !is_pinned && logged(address) == address;
}

bool Memory::is_on_device(uint64_t address) const {
  const uint64_t in_log = logged(address);
  return in_log != address &&
         all_[trace::logged_allocation(in_log)].kind != trace::MemoryKind::Pinned;
}

bool Memory::was_ever_allocated(uint64_t address) const {
  return address != 0 && std::ranges::any_of(all_, [&](const Allocation& each) {
           return address - each.address < each.bytes;
         });
}

void Memory::keep_arguments() {
  for (const auto& [address, number] : live_) {
    if (all_[number].is_argument) keep_contents(all_[number]);
  }
}

void Memory::keep_contents(Allocation& allocation) {
  if (allocation.contents || allocation.bytes > trace::kMostCopiedBytes) return;
  std::string bytes(allocation.bytes, '\0');
  if (cuMemcpy(reinterpret_cast<CUdeviceptr>(bytes.data()), allocation.address, bytes.size()) ==
      CUDA_SUCCESS)
    allocation.contents = std::move(bytes);
}

}  // namespace warpmark::preload
