#pragma once

#include <mpi.h>

#include <cstdint>

namespace tracer {

inline constexpr int kMostRanks = 64;

struct Communicator {
  MPI_Comm handle = MPI_COMM_NULL;
  /// The key is the same in all members.
  uint64_t key = 0;
  uint64_t children = 0;
  int size = 0;
  /// The members are ranks in MPI_COMM_WORLD.
  int members[kMostRanks] = {};
  Communicator* older = nullptr;

  /// Returns -1 for MPI_ANY_SOURCE.
  int world_rank(int rank) const { return rank >= 0 && rank < size ? members[rank] : -1; }
};

inline Communicator* newest_communicator = nullptr;

inline uint64_t mix(uint64_t key, uint64_t more) {
  key = (key ^ (key >> 29)) * 0x9e3779b97f4a7c15 + more + 1;
  return key ^ (key >> 32);
}

/// The communicators that one call makes share `origin`, and differ in their first member.
inline void add_communicator(MPI_Comm handle, uint64_t origin) {
  if (handle == MPI_COMM_NULL) return;
  auto* added = new Communicator{handle};
  MPI_Group group, world;
  PMPI_Comm_group(handle, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_size(group, &added->size);
  for (int rank = 0; rank < added->size; ++rank)
    PMPI_Group_translate_ranks(group, 1, &rank, world, &added->members[rank]);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  added->key = mix(origin, added->members[0]);
  added->older = newest_communicator;
  newest_communicator = added;
}

/// Returns the newest match, since MPI reuses handles. An invalid handle gives no members.
inline Communicator& communicator(MPI_Comm handle) {
  static Communicator invalid;
  for (Communicator* each = newest_communicator; each; each = each->older) {
    if (each->handle == handle) return *each;
  }
  return invalid;
}

}  // namespace tracer
