#pragma once

#include "waiting.hpp"
#include "wrap.hpp"

namespace tracer {

/// Tracks a collective whose start returned `error`. `handle` is null for a blocking one.
inline int follow(int error, MPI_Comm comm, const MPI_Request& inner, MPI_Request* handle) {
  if (error != MPI_SUCCESS) return error;
  Operation* operation = add({Operation::Collective});
  operation->id = join(communicator(comm));
  operation->inner = inner;
  operation->is_active = true;
  board->laps_owed += kLapsForCollective;
  if (!handle) return complete(operation, MPI_STATUS_IGNORE);
  *handle = give_handle(*operation);
  return MPI_SUCCESS;
}

inline int size_of(MPI_Comm comm) { return communicator(comm).size; }

inline bool is_root(int root, MPI_Comm comm) {
  return communicator(comm).world_rank(root) == world_rank;
}

inline void receives(void* buffer, int count, MPI_Datatype type) {
  newest_operation->watch = begin_watch(buffer, count, type, false);
}

inline void receives(void* buffer, const int* counts, const int* places, MPI_Datatype type,
                     MPI_Comm comm) {
  MPI_Datatype all;
  PMPI_Type_indexed(size_of(comm), counts, places, type, &all);
  PMPI_Type_commit(&all);
  receives(buffer, 1, all);
  PMPI_Type_free(&all);
}

inline MPI_Request started;

inline uint64_t key_of_call() {
  uint64_t key = 0;
  for (const char* letter = current_call.name; *letter; ++letter) key = mix(key, *letter);
  return key;
}

/// Runs `make` in all members at once, and logs it like any blocking collective.
template <class Make>
int make_together(MPI_Comm comm, Make make) {
  const Communicator& among = communicator(comm);
  if (among.size == 0) return make();
  const int id = join(among);
  write_text("all %d\n", id);
  int error = MPI_SUCCESS;
  if (!meet(among, key_of_call(), [&] { error = make(); })) {
    write_text("stuck %d\n", id);
    leave_deadlock();
  }
  write_text("done %d\n", id);
  return error;
}

inline int add_child(int error, MPI_Comm parent, const MPI_Comm* made) {
  Communicator& among = communicator(parent);
  if (error == MPI_SUCCESS) add_communicator(*made, mix(among.key, ++among.children));
  return error;
}

}  // namespace tracer

// A blocking collective runs as a non-blocking one, so that its rank can give up its turn.
#define BLOCKING(name, immediate, n, family)                                                 \
  WRAP(name, n, family,                                                                      \
       tracer::follow(PMPI_##immediate(ARGUMENTS(n), &tracer::started), a1, tracer::started, \
                      nullptr))
#define IMMEDIATE(name, n, family, ...)                               \
  WRAP(name, n, family, [&] {                                         \
    using namespace tracer;                                           \
    const int error = follow(PMPI_##name(ARGUMENTS(n)), a2, *a1, a1); \
    if (error == MPI_SUCCESS) {                                       \
      __VA_ARGS__;                                                    \
    }                                                                 \
    return error;                                                     \
  }())
#define COLLECTIVE(name, n, immediate, n_and_request, ...) \
  BLOCKING(name, immediate, n, "collectives")              \
  IMMEDIATE(immediate, n_and_request, "collectives", __VA_ARGS__)
#define MAKES_COMMUNICATOR(name, n)                                                              \
  WRAP(name, n, "communicators",                                                                 \
       tracer::add_child(tracer::make_together(a##n, [&] { return PMPI_##name(ARGUMENTS(n)); }), \
                         a##n, a1))

// Every one-sided call needs a window. A program that makes such calls is untraced (imports.hpp).
#define MAKES_WINDOW(name, n, comm) \
  WRAP(name, n, "one-sided", tracer::make_together(comm, [&] { return PMPI_##name(ARGUMENTS(n)); }))

// clang-format off
BLOCKING(Barrier, Ibarrier, 1, "barriers")
IMMEDIATE(Ibarrier, 2, "barriers")
COLLECTIVE(Allgather, 7, Iallgather, 8, receives(a5, a4 * size_of(a2), a3))
COLLECTIVE(Allgatherv, 8, Iallgatherv, 9, receives(a6, a5, a4, a3, a2))
COLLECTIVE(Allreduce, 6, Iallreduce, 7, receives(a6, a5, a4))
COLLECTIVE(Alltoall, 7, Ialltoall, 8, receives(a5, a4 * size_of(a2), a3))
COLLECTIVE(Alltoallv, 9, Ialltoallv, 10, receives(a6, a5, a4, a3, a2))
COLLECTIVE(Alltoallw, 9, Ialltoallw, 10)
COLLECTIVE(Bcast, 5, Ibcast, 6, if (!is_root(a3, a2)) receives(a6, a5, a4))
COLLECTIVE(Exscan, 6, Iexscan, 7, if (!is_root(0, a2)) receives(a6, a5, a4))
COLLECTIVE(Gather, 8, Igather, 9, if (is_root(a3, a2)) receives(a6, a5 * size_of(a2), a4))
COLLECTIVE(Gatherv, 9, Igatherv, 10, if (is_root(a3, a2)) receives(a7, a6, a5, a4, a2))
COLLECTIVE(Neighbor_allgather, 7, Ineighbor_allgather, 8)
COLLECTIVE(Neighbor_allgatherv, 8, Ineighbor_allgatherv, 9)
COLLECTIVE(Neighbor_alltoall, 7, Ineighbor_alltoall, 8)
COLLECTIVE(Neighbor_alltoallv, 9, Ineighbor_alltoallv, 10)
COLLECTIVE(Neighbor_alltoallw, 9, Ineighbor_alltoallw, 10)
COLLECTIVE(Reduce, 7, Ireduce, 8, if (is_root(a3, a2)) receives(a7, a6, a5))
COLLECTIVE(Reduce_scatter, 6, Ireduce_scatter, 7)
COLLECTIVE(Reduce_scatter_block, 6, Ireduce_scatter_block, 7, receives(a6, a5, a4))
COLLECTIVE(Scan, 6, Iscan, 7, receives(a6, a5, a4))
COLLECTIVE(Scatter, 8, Iscatter, 9, receives(a6, a5, a4))
COLLECTIVE(Scatterv, 9, Iscatterv, 10, receives(a6, a5, a4))

WRAP(Comm_rank, 2, "local", PMPI_Comm_rank(a2, a1))
WRAP(Comm_size, 2, "local", PMPI_Comm_size(a2, a1))

MAKES_COMMUNICATOR(Cart_create, 6)
MAKES_COMMUNICATOR(Cart_sub, 3)
MAKES_COMMUNICATOR(Comm_create, 3)
MAKES_COMMUNICATOR(Comm_dup, 2)
MAKES_COMMUNICATOR(Comm_dup_with_info, 3)
MAKES_COMMUNICATOR(Comm_split, 4)
MAKES_COMMUNICATOR(Comm_split_type, 5)
MAKES_COMMUNICATOR(Dist_graph_create, 9)
MAKES_COMMUNICATOR(Dist_graph_create_adjacent, 10)
MAKES_COMMUNICATOR(Graph_create, 6)

MAKES_WINDOW(Win_allocate, 6, a3)
MAKES_WINDOW(Win_allocate_shared, 6, a3)
MAKES_WINDOW(Win_create, 6, a2)
MAKES_WINDOW(Win_create_dynamic, 3, a2)
// clang-format on
