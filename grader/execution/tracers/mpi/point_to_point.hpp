#pragma once

#include "waiting.hpp"
#include "wrap.hpp"

namespace tracer {

inline int transfer(const Operation& wanted, MPI_Status* status) {
  Operation* operation = add(wanted);
  const int error = start(*operation);
  if (error == MPI_SUCCESS) return complete(operation, status);
  remove(operation);
  return error;
}

inline int post(const Operation& wanted, MPI_Request* handle) {
  Operation* operation = add(wanted);
  *handle = give_handle(*operation);
  return start(*operation);
}

inline int prepare(const Operation& wanted, MPI_Request* handle) {
  Operation* operation = add(wanted);
  operation->is_persistent = true;
  *handle = give_handle(*operation);
  return MPI_SUCCESS;
}

inline int refuse_request() {
  PMPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_REQUEST);
  return MPI_ERR_REQUEST;
}

inline int start_all(int count, MPI_Request* handles) {
  for (int i = 0; i < count; ++i) {
    Operation* operation = operation_of(handles[i]);
    if (!operation || operation->is_active) return refuse_request();
    if (const int error = start(*operation)) return error;
  }
  return MPI_SUCCESS;
}

inline int exchange(const Operation& out, const Operation& in, bool replaces, MPI_Status* status) {
  Operation* const both[] = {add(out), add(in)};
  if (const int error = start(*both[0])) return error;
  if (replaces) both[0]->owned_bytes = 0;
  if (const int error = start(*both[1])) return error;
  block({both, 2, Need::All});
  finish(both[0], nullptr, MPI_STATUS_IGNORE);
  return finish(both[1], nullptr, status);
}

inline int probe(Manner manner, int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  // One operation stands for all the polls of a loop.
  Operation* found = newest_operation;
  while (found && !(found->kind == Operation::Probe && found->peer == source && found->tag == tag &&
                    found->comm == comm))
    found = found->older;
  if (!found) start(*(found = add({Operation::Probe, nullptr, 0, MPI_BYTE, source, tag, comm})));
  *flag = manner({&found, 1, Need::All});
  return *flag ? finish(found, nullptr, status) : MPI_SUCCESS;
}

inline int look_at(MPI_Request handle, int* flag, MPI_Status* status) {
  Operation* operation = operation_of(handle);
  if (!operation || !operation->is_active)
    return PMPI_Request_get_status(MPI_REQUEST_NULL, flag, status);
  *flag = poll({&operation, 1, Need::All});
  if (!*flag) return MPI_SUCCESS;
  conclude(*operation);
  if (status != MPI_STATUS_IGNORE) *status = operation->status;
  return MPI_SUCCESS;
}

inline int free_request(MPI_Request* handle) {
  Operation* operation = operation_of(*handle);
  if (!operation) return refuse_request();
  if (operation->is_active && operation->is_complete && operation->kind == Operation::Receive)
    conclude(*operation);
  if (operation->id != 0) {
    begin_event();
    write_text("freed %d\n", operation->id);
  }
  disown(*operation, operation->id);
  release(operation, handle);
  return MPI_SUCCESS;
}

inline int cancel(MPI_Request* handle) {
  Operation* operation = operation_of(*handle);
  if (!operation) return refuse_request();
  if (!operation->is_active || operation->is_complete) return MPI_SUCCESS;
  return PMPI_Cancel(&operation->inner);
}

inline int attach(void* buffer, int bytes) {
  attached_bytes = bytes;
  return PMPI_Buffer_attach(buffer, bytes);
}

inline int detach(void* buffer, int* bytes) {
  begin_event();
  write_text("detach\n");
  for (;; pass_turn_or_leave()) {
    collect_orphans();
    bool is_empty = true;
    for (Operation* each = newest_operation; each; each = each->older) {
      if (!each->is_orphan || each->kind != Operation::BufferedSend) continue;
      each->polled_in_spin = spin.number;
      is_empty = false;
    }
    if (is_empty) break;
  }
  attached_bytes = 0;
  return PMPI_Buffer_detach(buffer, bytes);
}

inline int unused_flag = 0;

}  // namespace tracer

#define POINT_TO_POINT(name, n, ...) WRAP(name, n, "point-to-point", tracer::__VA_ARGS__)
#define WANTED(kind, ...) \
  { tracer::Operation::kind, __VA_ARGS__ }
#define SENDS(blocking, immediate, kind)                                               \
  POINT_TO_POINT(blocking, 6, transfer(WANTED(kind, ARGUMENTS(6)), MPI_STATUS_IGNORE)) \
  POINT_TO_POINT(immediate, 7, post(WANTED(kind, a7, a6, a5, a4, a3, a2), a1))         \
  POINT_TO_POINT(blocking##_init, 7, prepare(WANTED(kind, a7, a6, a5, a4, a3, a2), a1))

// clang-format off
SENDS(Send, Isend, Send)
SENDS(Rsend, Irsend, Send)
SENDS(Ssend, Issend, SynchronousSend)
SENDS(Bsend, Ibsend, BufferedSend)
POINT_TO_POINT(Recv, 7, transfer(WANTED(Receive, a7, a6, a5, a4, a3, a2), a1))
POINT_TO_POINT(Irecv, 7, post(WANTED(Receive, a7, a6, a5, a4, a3, a2), a1))
POINT_TO_POINT(Recv_init, 7, prepare(WANTED(Receive, a7, a6, a5, a4, a3, a2), a1))
POINT_TO_POINT(Sendrecv, 12, exchange(WANTED(Send, a12, a11, a10, a9, a8, a2),
                                      WANTED(Receive, a7, a6, a5, a4, a3, a2), false, a1))
POINT_TO_POINT(Sendrecv_replace, 9, exchange(WANTED(Send, a9, a8, a7, a6, a5, a2),
                                             WANTED(Receive, a9, a8, a7, a4, a3, a2), true, a1))
POINT_TO_POINT(Probe, 4, probe(tracer::block, a4, a3, a2, &tracer::unused_flag, a1))
POINT_TO_POINT(Iprobe, 5, probe(tracer::poll, ARGUMENTS(5)))
POINT_TO_POINT(Start, 1, start_all(1, a1))
POINT_TO_POINT(Startall, 2, start_all(a2, a1))
POINT_TO_POINT(Wait, 2, Requests(1, a2).finish_any(tracer::block, &tracer::unused_flag, &tracer::unused_flag, a1))
POINT_TO_POINT(Waitall, 3, Requests(a3, a2).finish_all(tracer::block, &tracer::unused_flag, a1))
POINT_TO_POINT(Waitany, 4, Requests(a4, a3).finish_any(tracer::block, a2, &tracer::unused_flag, a1))
POINT_TO_POINT(Waitsome, 5, Requests(a5, a4).finish_some(tracer::block, a3, a2, a1))
POINT_TO_POINT(Test, 3, Requests(1, a3).finish_any(tracer::poll, &tracer::unused_flag, a2, a1))
POINT_TO_POINT(Testall, 4, Requests(a4, a3).finish_all(tracer::poll, a2, a1))
POINT_TO_POINT(Testany, 5, Requests(a5, a4).finish_any(tracer::poll, a3, a2, a1))
POINT_TO_POINT(Testsome, 5, Requests(a5, a4).finish_some(tracer::poll, a3, a2, a1))
POINT_TO_POINT(Request_get_status, 3, look_at(ARGUMENTS(3)))
POINT_TO_POINT(Request_free, 1, free_request(a1))
POINT_TO_POINT(Cancel, 1, cancel(a1))
POINT_TO_POINT(Buffer_attach, 2, attach(a2, a1))
POINT_TO_POINT(Buffer_detach, 2, detach(a2, a1))
// clang-format on
