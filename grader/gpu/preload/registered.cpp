#include "registered.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "cuda_api.hpp"
#include "guards.hpp"
#include "host_blocks.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using protocol::Verb;

namespace {

constexpr auto kPinnedMemory = static_cast<uint64_t>(protocol::Memory::Pinned);
/// A mirror keeps its range's alignment up to the widest access.
constexpr uint64_t kAlignment = 16;

struct Range {
  char* host = nullptr;
  size_t bytes = 0;
  /// The mirror is allocated on first use by a kernel, since most ranges serve only copies.
  char* mirror = nullptr;
  /// This snapshot ensures that only the bytes that the work changed are copied back.
  std::vector<char> before;

  void refresh_mirror() {
    const Unguarded own(word(host), bytes);
    const Unguarded other(word(mirror), bytes);
    before.assign(host, host + bytes);
    std::memcpy(mirror, before.data(), bytes);
  }

  void read_back() const {
    constexpr size_t kPiece = 4096;
    const Unguarded own(word(host), bytes);
    const Unguarded other(word(mirror), bytes);
    for (size_t begin = 0; begin < bytes; begin += kPiece) {
      const size_t end = std::min(bytes, begin + kPiece);
      if (std::memcmp(mirror + begin, &before[begin], end - begin) == 0) continue;
      for (size_t at = begin; at < end; ++at) {
        if (mirror[at] != before[at]) host[at] = mirror[at];
      }
    }
  }
};

struct Ranges {
  std::mutex lock;
  std::map<uint64_t, Range> by_address;

  uint64_t device_address_of(uint64_t address) {
    const auto after = by_address.upper_bound(address);
    if (after == by_address.begin()) return address;
    auto& [start, range] = *std::prev(after);
    if (address - start >= range.bytes) return address;
    if (!range.mirror) {
      const uint64_t bytes = start % kAlignment + range.bytes;
      const Answer answer =
          ask({Verb::Allocate, {kPinnedMemory, bytes, 0, 0, 0, 0, start - start % kAlignment}});
      if (answer.error != cudaSuccess) return address;
      map_shared(answer.values[0], bytes);
      range.mirror = std::bit_cast<char*>(answer.values[0] + start % kAlignment);
    }
    return word(range.mirror) + (address - start);
  }
};

Ranges& ranges() { return never_destroyed<Ranges>(); }

}  // namespace

void* preload::device_address_of(const void* pointer) {
  const std::lock_guard guard(ranges().lock);
  return std::bit_cast<void*>(ranges().device_address_of(word(pointer)));
}

void preload::forget_registered_memory() {
  const std::lock_guard guard(ranges().lock);
  ranges().by_address.clear();
}

int preload::ask_with_registered_memory(Message message) {
  Ranges& all = ranges();
  std::unique_lock guard(all.lock);
  const bool has_pointers = message.verb == Verb::Launch || message.verb == Verb::Library;
  const bool may_touch =
      has_pointers || message.verb == Verb::Fill ||
      (message.verb == Verb::Copy &&
       (protocol::is_shared(message.arguments[0]) || protocol::is_shared(message.arguments[1])));
  if (all.by_address.empty() || !may_touch) {
    guard.unlock();
    return ask(message).error;
  }
  // CUDA also accepts the host address, in a fill and among a kernel's arguments.
  if (message.verb == Verb::Fill)
    message.arguments[0] = all.device_address_of(message.arguments[0]);
  std::string payload(message.payload);
  for (size_t at = 0; has_pointers && at + sizeof(uint64_t) <= payload.size();
       at += sizeof(uint64_t)) {
    uint64_t value = 0;
    std::memcpy(&value, &payload[at], sizeof value);
    value = all.device_address_of(value);
    std::memcpy(&payload[at], &value, sizeof value);
  }
  message.payload = payload;

  for (auto& [address, range] : all.by_address) {
    if (range.mirror) range.refresh_mirror();
  }
  const int error = ask(message).error;
  for (const auto& [address, range] : all.by_address) {
    if (range.mirror) range.read_back();
  }
  return error;
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  const std::lock_guard guard(ranges().lock);
  const cudaError_t error = forward({Verb::Pin, {word(pointer), bytes}});
  if (error != cudaSuccess) return error;
  ranges().by_address[word(pointer)] = {static_cast<char*>(pointer), bytes};
  watch_host_block(word(pointer));
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* pointer) {
  const std::lock_guard guard(ranges().lock);
  const auto range = ranges().by_address.extract(word(pointer));
  if (range && range.mapped().mirror) {
    char* const start = range.mapped().mirror - word(pointer) % kAlignment;
    release(start, {Verb::Free, {kPinnedMemory, word(start)}});
  }
  return forward({Verb::Unpin, {word(pointer)}});
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  const uint64_t type = ask({Verb::Classify, {word(on_host)}}).values[0];
  if (type == cudaMemoryTypeUnregistered || type == cudaMemoryTypeDevice)
    return record_error(cudaErrorInvalidValue);
  return give(on_device, preload::device_address_of(on_host));
}
