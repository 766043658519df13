#pragma once

#include <cstring>

#include "turns.hpp"
#include "watching.hpp"

/// Data goes through copies, so that a buffer used or changed too early shows in every run.
namespace tracer {

struct Operation {
  enum Kind { Send, SynchronousSend, BufferedSend, Receive, Probe, Collective };
  Kind kind;
  const void* buffer = nullptr;
  int count = 0;
  MPI_Datatype type = MPI_BYTE;
  int peer = 0;
  int tag = 0;
  MPI_Comm comm = MPI_COMM_NULL;

  /// The id is 0 if the operation is not logged, as with MPI_PROC_NULL.
  int id = 0;
  /// The program holds `handle`, and MPI works on `inner`. MPI may share one handle among requests
  /// that complete at once, so `handle` is a persistent request that is never started.
  MPI_Request handle = MPI_REQUEST_NULL;
  MPI_Request inner = MPI_REQUEST_NULL;
  MPI_Status status{};
  char* copy = nullptr;
  int bytes = 0;
  /// MPI owns this much of the program's buffer; the count is 0 if the buffer is not contiguous.
  long owned_bytes = 0;
  Watch* watch = nullptr;
  long polled_in_spin = -1;
  bool is_persistent = false;
  bool is_active = false;
  bool is_complete = false;
  /// An orphan was released by the program, but is still in progress in MPI.
  bool is_orphan = false;
  Operation* older = nullptr;

  bool is_send() const { return kind <= BufferedSend; }
};

inline Operation* newest_operation = nullptr;
inline int last_id = 0;
inline int attached_bytes = 0;

/// A Spin counts the polls since the rank last did anything else.
struct Spin {
  long number = 0;
  long polls = 0;
  /// These count the polls since one last succeeded, and how often communication came between.
  long refusals = 0;
  int interruptions = 0;

  void end() {
    ++number;
    polls = 0;
  }
};
inline Spin spin;

inline void begin_event() {
  note_progress();
  spin.interruptions += spin.polls > 0;
  spin.end();
  write_call();
}

inline Operation* add(const Operation& wanted) {
  auto* added = new Operation(wanted);
  added->older = newest_operation;
  // The program may free a derived type while the operation is under way.
  if (added->type != MPI_BYTE && PMPI_Type_dup(wanted.type, &added->type) != MPI_SUCCESS)
    added->type = MPI_BYTE;
  return newest_operation = added;
}

inline void remove(Operation* gone) {
  Operation** link = &newest_operation;
  while (*link != gone) link = &(*link)->older;
  *link = gone->older;
  if (gone->type != MPI_BYTE) PMPI_Type_free(&gone->type);
  end_watch(gone->watch);
  free(gone->copy);
  delete gone;
}

inline MPI_Request give_handle(Operation& operation) {
  PMPI_Recv_init(nullptr, 0, MPI_BYTE, 0, 0, private_self, &operation.handle);
  return operation.handle;
}

inline Operation* operation_of(MPI_Request handle) {
  Operation* each = handle == MPI_REQUEST_NULL ? nullptr : newest_operation;
  while (each && each->handle != handle) each = each->older;
  return each;
}

inline char* packed(const Operation& send, int& bytes) {
  int room = 0;
  PMPI_Pack_size(send.count, send.type, send.comm, &room);
  char* copy = static_cast<char*>(malloc(room + 1L));
  bytes = 0;
  PMPI_Pack(send.buffer, send.count, send.type, copy, room, &bytes, send.comm);
  return copy;
}

/// Logs an overlap of a receive's buffer with that of any other operation.
inline void claim_buffer(Operation& operation) {
  MPI_Aint start = 0, extent = 0, true_start = 0, true_extent = 0;
  PMPI_Type_get_extent(operation.type, &start, &extent);
  PMPI_Type_get_true_extent(operation.type, &true_start, &true_extent);
  const bool is_one_piece =
      true_start == 0 && true_extent == extent && extent * operation.count == operation.bytes;
  operation.owned_bytes = is_one_piece ? operation.bytes : 0;
  const auto first = reinterpret_cast<intptr_t>(operation.buffer);
  for (const Operation* other = newest_operation; other; other = other->older) {
    const auto others_first = reinterpret_cast<intptr_t>(other->buffer);
    if (other != &operation && operation.owned_bytes > 0 && other->owned_bytes > 0 &&
        !(other->is_send() && operation.is_send()) && first < others_first + other->owned_bytes &&
        others_first < first + operation.owned_bytes)
      return write_text("shared %d %d\n", operation.id, other->id);
  }
}

inline long laps_for(long bytes) { return 1 + bytes / 4096; }

inline int start_send(Operation& send) {
  send.copy = packed(send, send.bytes);
  board->laps_owed += send.peer == MPI_PROC_NULL ? 0 : laps_for(send.bytes);
  // MPI's own buffer is used only to have it refuse what does not fit.
  const bool overflows =
      send.kind == Operation::BufferedSend && send.bytes + MPI_BSEND_OVERHEAD > attached_bytes;
  const auto begin = send.kind == Operation::SynchronousSend ? PMPI_Issend
                     : overflows                             ? PMPI_Ibsend
                                                             : PMPI_Isend;
  return begin(send.copy, send.bytes, MPI_PACKED, send.peer, send.tag, send.comm, &send.inner);
}

inline int start_receive(Operation& receive) {
  PMPI_Pack_size(receive.count, receive.type, receive.comm, &receive.bytes);
  receive.copy = static_cast<char*>(malloc(receive.bytes + 1L));
  return PMPI_Irecv(receive.copy, receive.bytes, MPI_PACKED, receive.peer, receive.tag,
                    receive.comm, &receive.inner);
}

inline int start(Operation& operation) {
  static const char* const kWords[] = {"send", "send", "buffered", "receive", "probe"};
  free(operation.copy);
  operation.copy = nullptr;
  if (operation.peer == MPI_PROC_NULL) operation.count = 0;
  const int error = operation.is_send()                    ? start_send(operation)
                    : operation.kind == Operation::Receive ? start_receive(operation)
                                                           : MPI_SUCCESS;
  operation.is_active = error == MPI_SUCCESS;
  operation.is_complete = false;
  if (!operation.is_active || operation.peer == MPI_PROC_NULL) return error;
  const Communicator& among = communicator(operation.comm);
  begin_event();
  write_text("%s %d %lx %d %d %d\n", kWords[operation.kind], operation.id = ++last_id, among.key,
             among.world_rank(operation.peer), operation.tag == MPI_ANY_TAG ? -1 : operation.tag,
             operation.bytes);
  claim_buffer(operation);
  if (operation.handle != MPI_REQUEST_NULL)
    operation.watch =
        begin_watch(operation.buffer, operation.count, operation.type, operation.is_send());
  return error;
}

inline int join(const Communicator& among) {
  begin_event();
  write_text("collective %d %lx", ++last_id, among.key);
  for (int i = 0; i < among.size; ++i) write_text(" %d", among.members[i]);
  write_text("\n");
  return last_id;
}

/// A collective's size is unknown, so this allowance covers about 10 MB for each rank.
inline constexpr long kLapsForCollective = 500;

inline bool has_completed(Operation& operation) {
  if (operation.is_complete) return true;
  int done = 0;
  const int error =
      operation.kind == Operation::Probe
          ? PMPI_Iprobe(operation.peer, operation.tag, operation.comm, &done, &operation.status)
          : PMPI_Test(&operation.inner, &done, &operation.status);
  if (!done && error == MPI_SUCCESS) return false;
  operation.status.MPI_ERROR = error;
  if (operation.kind == Operation::Collective) board->laps_owed -= kLapsForCollective;
  note_progress();
  return operation.is_complete = true;
}

inline bool may_return(Operation& operation) {
  return has_completed(operation) || operation.kind == Operation::BufferedSend;
}

inline bool was_cancelled(const Operation& operation) {
  int cancelled = 0;
  if (operation.is_complete && operation.kind != Operation::Probe)
    PMPI_Test_cancelled(&operation.status, &cancelled);
  return cancelled;
}

/// The rank sends the data to itself, since MPI_Unpack cannot fill part of a derived type.
inline void deliver(Operation& receive) {
  int bytes = 0;
  PMPI_Get_count(&receive.status, MPI_PACKED, &bytes);
  board->laps_owed -= laps_for(bytes);
  PMPI_Sendrecv(receive.copy, bytes < receive.bytes ? bytes : receive.bytes, MPI_PACKED, 0, 1,
                const_cast<void*>(receive.buffer), receive.count, receive.type, 0, 1, private_self,
                MPI_STATUS_IGNORE);
}

inline bool has_changed(const Operation& send) {
  int bytes = 0;
  char* now = packed(send, bytes);
  const bool differs = memcmp(now, send.copy, bytes) != 0;
  free(now);
  return differs;
}

/// Ends the operation for the program: delivers received data, and logs misuse of the buffer.
inline void conclude(Operation& operation) {
  const int id = operation.id;
  operation.id = 0;
  operation.owned_bytes = 0;
  const Watch watch = operation.watch ? *operation.watch : Watch{};
  end_watch(operation.watch);
  if (id == 0) return;
  begin_event();
  if (was_cancelled(operation)) return write_text("cancelled %d\n", id);
  if (watch.depth > 0) write_early_use(id, watch);
  const bool is_gone = watch.depth > 0 && watch.use == Use::Free;
  if (operation.kind == Operation::Receive && !is_gone) deliver(operation);
  if (operation.is_send() && operation.handle != MPI_REQUEST_NULL && !is_gone &&
      has_changed(operation))
    write_text("changed %d\n", id);
  if (operation.kind != Operation::Receive && operation.kind != Operation::Probe)
    return write_text("done %d\n", id);
  write_text("done %d %d %d\n", id,
             communicator(operation.comm).world_rank(operation.status.MPI_SOURCE),
             operation.status.MPI_TAG);
}

inline void disown(Operation& operation, int id) {
  if (!operation.is_active || operation.is_complete) return;
  Operation& orphan = *add(operation);
  orphan.id = id;
  orphan.handle = MPI_REQUEST_NULL;
  orphan.owned_bytes = 0;
  orphan.watch = nullptr;
  orphan.is_orphan = true;
  operation.copy = nullptr;
}

inline void release(Operation* operation, MPI_Request* handle) {
  if (handle) PMPI_Request_free(handle);
  remove(operation);
}

inline void collect_orphans() {
  for (Operation *each = newest_operation, *older = nullptr; each; each = older) {
    older = each->older;
    if (!each->is_orphan || !has_completed(*each)) continue;
    if (each->kind == Operation::Receive && !was_cancelled(*each)) deliver(*each);
    remove(each);
  }
}

/// `handle` is null for a blocking call.
inline int finish(Operation* operation, MPI_Request* handle, MPI_Status* status) {
  const int id = operation->id;
  const int error = operation->status.MPI_ERROR;
  conclude(*operation);
  if (status != MPI_STATUS_IGNORE) *status = operation->status;
  disown(*operation, id);
  operation->is_active = false;
  if (!operation->is_persistent) release(operation, handle);
  return error;
}

}  // namespace tracer
