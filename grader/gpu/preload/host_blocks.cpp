#include "host_blocks.hpp"

#include <array>
#include <atomic>

#include "guards.hpp"
#include "hooks/hooks.hpp"

namespace warpmark::preload {
namespace {

constexpr uint64_t kLeastBlockBytes = 16;
constexpr unsigned kSlotBits = 10;
/// This address marks a slot that is being written, since malloc must never wait for a lock.
constexpr uint64_t kBeingFilled = 1;

struct BlockSlot {
  std::atomic<uint64_t> address;
  std::atomic<uint64_t> bytes;
  std::atomic<bool> is_watched;
};

std::array<BlockSlot, size_t{1} << kSlotBits> block_slots;

BlockSlot& slot_of(uint64_t address) {
  return block_slots[address * 0x9E37'79B9'7F4A'7C15 >> (64 - kSlotBits)];
}

void* note_block(void* block, size_t bytes) {
  if (!block || bytes < kLeastBlockBytes) return block;
  BlockSlot& slot = slot_of(word(block));
  uint64_t held = slot.address;
  if (held == kBeingFilled || (held != 0 && held != word(block) && slot.bytes > bytes) ||
      !slot.address.compare_exchange_strong(held, kBeingFilled))
    return block;
  slot.bytes.store(bytes, std::memory_order_relaxed);
  slot.is_watched.store(false, std::memory_order_relaxed);
  slot.address.store(word(block), std::memory_order_release);
  return block;
}

void forget_block(void* block) {
  uint64_t address = word(block);
  BlockSlot& slot = slot_of(address);
  if (!block || slot.address != address) return;
  if (slot.is_watched) announce_touch(address, slot.bytes, protocol::Touch::Free);
  slot.address.compare_exchange_strong(address, 0);
}

}  // namespace

HostBlock host_block_at(uint64_t address) {
  for (const BlockSlot& slot : block_slots) {
    const HostBlock block{slot.address, slot.bytes};
    if (block.address > kBeingFilled && address - block.address < block.bytes &&
        slot.address == block.address)
      return block;
  }
  return {};
}

void watch_host_block(uint64_t address) {
  if (const HostBlock block = host_block_at(address); block.bytes > 0)
    slot_of(block.address).is_watched = true;
}

void* libc_malloc(size_t bytes) __asm__("__libc_malloc");
void* libc_calloc(size_t count, size_t bytes) __asm__("__libc_calloc");
void* libc_realloc(void* block, size_t bytes) __asm__("__libc_realloc");
void* libc_memalign(size_t alignment, size_t bytes) __asm__("__libc_memalign");
void libc_free(void* block) __asm__("__libc_free");
void* hooked_malloc(size_t bytes) __asm__("malloc");
void* hooked_calloc(size_t count, size_t bytes) __asm__("calloc");
void* hooked_realloc(void* block, size_t bytes) __asm__("realloc");
void* hooked_aligned_alloc(size_t alignment, size_t bytes) __asm__("aligned_alloc");
void hooked_free(void* block) __asm__("free");

void* hooked_malloc(size_t bytes) { return note_block(libc_malloc(bytes), bytes); }

void* hooked_calloc(size_t count, size_t bytes) {
  return note_block(libc_calloc(count, bytes), count * bytes);
}

void* hooked_realloc(void* block, size_t bytes) {
  forget_block(block);
  return note_block(libc_realloc(block, bytes), bytes);
}

void* hooked_aligned_alloc(size_t alignment, size_t bytes) {
  return note_block(libc_memalign(alignment, bytes), bytes);
}

void hooked_free(void* block) {
  forget_block(block);
  libc_free(block);
}

}  // namespace warpmark::preload
