#pragma once

#include "commands.hpp"

// On a CPU a mapped buffer is the device's own memory, which hides early reads and missing maps or
// unmaps. Here a map is a download and an unmap an upload, as on a card.
namespace watch {

struct Mapping {
  Word buffer;
  size_t offset;
  size_t bytes;
  bool is_for_writing;
  /// The staging buffer is null if the mapping lies in the program's own memory.
  void* staging;
};

/// The mutex of objects() guards both maps.
inline std::multimap<Word, Mapping>& mappings = *new std::multimap<Word, Mapping>;
inline std::map<Word, Word>& host_pointers = *new std::map<Word, Word>;

/// Returns 0 unless the buffer or its parent was made with CL_MEM_USE_HOST_PTR.
inline Word host_pointer_of(Word buffer) {
  constexpr uint32_t kParent = 0x1107;
  constexpr uint32_t kOffset = 0x1108;
  const Word parent = ask("clGetMemObjectInfo", buffer, kParent);
  const std::lock_guard lock(objects().mutex);
  const Word start = host_pointers[parent ? parent : buffer];
  return start ? start + ask("clGetMemObjectInfo", buffer, kOffset) : 0;
}

extern "C" Word clCreateBuffer(Word context, uint64_t flags, size_t bytes, Word host, Word error) {
  constexpr uint64_t kUsesHost = 1 << 3;
  constexpr uint64_t kCopiesHost = 1 << 5;
  constexpr uint64_t kHostReadsOrWritesOnly = 3 << 7;
  const bool uses_host = (flags & (kUsesHost | kCopiesHost)) == kUsesHost;
  const uint64_t given = uses_host ? flags ^ kUsesHost ^ kCopiesHost : flags;
  const Word buffer =
      call<Word>(__func__, context, given & ~kHostReadsOrWritesOnly, bytes, host, error);
  if (buffer && (flags & kCopiesHost) != 0) noted(0, "copy", bytes);
  const std::lock_guard lock(objects().mutex);
  host_pointers[buffer] = uses_host ? host : 0;
  objects().was_launched_with[buffer] = false;
  return buffer;
}

/// The properties are ignored, since OpenCL 3.0 itself defines none.
extern "C" Word clCreateBufferWithProperties(Word context, Word /*properties*/, uint64_t flags,
                                             size_t bytes, Word host, Word error) {
  return clCreateBuffer(context, flags, bytes, host, error);
}

extern "C" Word clEnqueueMapBuffer(Word queue, Word buffer, Word blocks, uint64_t flags,
                                   size_t offset, size_t bytes, Word length, Word list, Word event,
                                   int32_t* error) {
  constexpr uint64_t kRead = 1;
  constexpr size_t kPage = 4096;
  const Word own = host_pointer_of(buffer);
  void* staging = own ? nullptr : std::aligned_alloc(kPage, (bytes / kPage + 1) * kPage);
  const Word mapped = own ? own + offset : word(staging);
  const int32_t status =
      enqueue({"clEnqueueReadBuffer", 9, 2},
              {queue, buffer, blocks, offset, bytes, mapped, length, list, event},
              {.noun = "map", .memory = {buffer}});
  if (error) *error = status;
  if (status != 0) return 0;
  const std::lock_guard lock(objects().mutex);
  mappings.insert({mapped, {buffer, offset, bytes, flags != kRead, staging}});
  // A buffer that no kernel gets may be no more than pinned memory.
  if (objects().was_launched_with[buffer]) noted(0, "copy", bytes);
  return mapped;
}

extern "C" int32_t clEnqueueUnmapMemObject(Word queue, Word buffer, Word mapped, Word length,
                                           Word list, Word event) {
  std::unique_lock lock(objects().mutex);
  auto [found, end] = mappings.equal_range(mapped);
  while (found != end && found->second.buffer != buffer) ++found;
  const Mapping mapping = found == end ? Mapping{} : mappings.extract(found).mapped();
  lock.unlock();
  const Command unmap{.noun = "unmap", .memory = {buffer}, .staging = mapping.staging};
  // An image is mapped by the implementation.
  if (!mapping.buffer)
    return enqueue({__func__, 6}, {queue, buffer, mapped, length, list, event}, unmap);
  if (!mapping.is_for_writing)
    return mark(queue, length, list, event, {.noun = "marker", .staging = mapping.staging});
  return enqueue({"clEnqueueWriteBuffer", 9, 2},
                 {queue, buffer, 0, mapping.offset, mapping.bytes, mapped, length, list, event},
                 unmap);
}

}  // namespace watch
