#include "log.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

namespace warpmark::preload {
namespace {

trace::ProbeLogHead* head = nullptr;

struct Writer {
  /// The mutex is recursive, since a crash may be logged while the thread holds it.
  std::recursive_mutex mutex;
  std::map<protocol::Stack, uint32_t> stacks;
};

}  // namespace

bool open_log() {
  void* log = mmap(nullptr, trace::kProbeLogBytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                   trace::kProbeLogDescriptor, 0);
  if (log == MAP_FAILED) return false;
  close(trace::kProbeLogDescriptor);
  head = static_cast<trace::ProbeLogHead*>(log);
  pthread_atfork(nullptr, nullptr, [] { head = nullptr; });
  return true;
}

bool is_logging() { return head != nullptr; }

const trace::ProbeOrders& orders() { return head->orders; }

void write(Record record, std::string_view payload) {
  const std::lock_guard lock(never_destroyed<Writer>().mutex);
  const uint64_t end = head->used + sizeof record + payload.size();
  head->overflowed |= sizeof *head + end > trace::kProbeLogBytes;
  if (head->overflowed) return;
  record.payload_bytes = static_cast<uint32_t>(payload.size());
  char* const place = reinterpret_cast<char*>(head + 1) + head->used;
  std::memcpy(place, &record, sizeof record);
  payload.copy(place + sizeof record, payload.size());
  // The size is updated last, so that a killed program leaves no partial record.
  std::atomic_ref(head->used).store(end, std::memory_order_release);
}

uint32_t stack_number() {
  const protocol::Stack stack = capture_stack();
  auto& writer = never_destroyed<Writer>();
  const std::lock_guard lock(writer.mutex);
  const auto [entry, is_new] = writer.stacks.try_emplace(stack, writer.stacks.size() + 1);
  if (is_new)
    write({Record::Stack}, bytes_of(std::vector(stack.begin(), std::ranges::find(stack, 0))));
  return entry->second;
}

int& Unwatched::depth() {
  thread_local int depth = 0;
  return depth;
}

}  // namespace warpmark::preload
