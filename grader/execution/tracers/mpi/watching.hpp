#pragma once

#include <execinfo.h>
#include <mpi.h>

#include <cstring>

#include "log.hpp"

/// A Watch detects the program's accesses to a buffer that MPI owns. accesses.hpp feeds it.
namespace tracer {

enum class Use { Read, Write, Free };

struct Watch {
  uintptr_t first = 0;
  uintptr_t end = 0;
  /// The mask is zero for each byte that MPI does not own, or null if MPI owns the whole range.
  char* mask = nullptr;
  /// A send buffer is only watched for being freed, since a comparison finds changes.
  bool is_sent = false;
  /// `use` and `frames` describe the first early access, if `depth` is positive.
  Use use = Use::Read;
  int depth = 0;
  void* frames[16];
  Watch* older = nullptr;
};

inline Watch* newest_watch = nullptr;
/// Accesses inside an MPI call are allowed, including those of the program's reduction functions.
inline thread_local int calls_under_way = 0;

struct InCall {
  InCall() { ++calls_under_way; }
  ~InCall() { --calls_under_way; }
};

[[gnu::no_sanitize("thread")]] inline void note_use(const void* address, size_t bytes, Use use) {
  const auto first = reinterpret_cast<uintptr_t>(address);
  for (Watch* each = newest_watch; each; each = each->older) {
    if (first >= each->end || first + bytes <= each->first) continue;
    if (calls_under_way > 0 || each->depth > 0 || (each->is_sent && use != Use::Free)) continue;
    bool is_owned = false;
    for (uintptr_t at = first < each->first ? each->first : first;
         !is_owned && at < first + bytes && at < each->end; ++at)
      is_owned = !each->mask || each->mask[at - each->first] != 0;
    if (!is_owned) continue;
    ++calls_under_way;
    each->use = use;
    each->depth = backtrace(each->frames, sizeof each->frames / sizeof(void*));
    --calls_under_way;
  }
}

/// Returns null if there is nothing to watch, or if the pieces lie too far apart.
inline Watch* begin_watch(const void* buffer, int count, MPI_Datatype type, bool is_sent) {
  constexpr MPI_Aint kLongestMask = 64 << 20;
  MPI_Aint start = 0, extent = 0, true_start = 0, true_extent = 0;
  int size = 0;
  if (count <= 0 || buffer == MPI_IN_PLACE) return nullptr;
  PMPI_Type_size(type, &size);
  PMPI_Type_get_extent(type, &start, &extent);
  PMPI_Type_get_true_extent(type, &true_start, &true_extent);
  const MPI_Aint span = (count - 1) * extent + true_extent;
  const MPI_Aint bytes = MPI_Aint{count} * size;
  if (size == 0 || extent < 0 || (bytes != span && span > kLongestMask)) return nullptr;
  const uintptr_t first = reinterpret_cast<uintptr_t>(buffer) + true_start;
  auto* watch = new Watch{first, first + span, nullptr, is_sent};
  if (bytes != span) {
    watch->mask = static_cast<char*>(calloc(span, 1));
    void* ones = memset(malloc(bytes), 0xFF, bytes);
    int position = 0;
    PMPI_Unpack(ones, bytes, &position, watch->mask - true_start, count, type, MPI_COMM_SELF);
    free(ones);
  }
  watch->older = newest_watch;
  return newest_watch = watch;
}

inline void end_watch(Watch*& watch) {
  if (!watch) return;
  Watch** link = &newest_watch;
  while (*link != watch) link = &(*link)->older;
  *link = watch->older;
  free(watch->mask);
  delete watch;
  watch = nullptr;
}

inline void write_early_use(int id, const Watch& watch) {
  static const char* const kWords[] = {"reads", "writes", "frees"};
  write_text("early %d %s", id, kWords[static_cast<int>(watch.use)]);
  for (int i = 0; i < watch.depth; ++i) {
    const uintptr_t offset = offset_of(watch.frames[i]);
    if (offset > INT32_MAX) continue;
    write_address(offset);
    write_text(" %lx", offset);
  }
  write_text("\n");
}

}  // namespace tracer
