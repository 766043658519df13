#include "bfs.hpp"

#include <string.h>

namespace {

constexpr int kBatch = 256;

/// True for exactly one of the threads that try it. The load spares most of the exchanges.
bool claim(int* parent, int vertex, int by) {
  int unclaimed = -1;
  return __atomic_load_n(&parent[vertex], __ATOMIC_RELAXED) == unclaimed &&
         __atomic_compare_exchange_n(&parent[vertex], &unclaimed, by, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

void append(const int* batch, int count, int* order, int& tail) {
  int at = 0;
#pragma omp atomic capture
  {
    at = tail;
    tail += count;
  }
  memcpy(order + at, batch, count * sizeof(int));
}

}  // namespace

int breadth_first_search(const Graph& graph, int source, int* parent, int* order) {
  parent[source] = source;
  order[0] = source;
  int tail = 1;
  // `order` is the queue: a level lies from `begin` to `end`, and the next grows behind it.
  for (int begin = 0, end = 1; begin < end; begin = end, end = tail) {
#pragma omp parallel
    {
      int batch[kBatch];
      int count = 0;
#pragma omp for schedule(dynamic, 32) nowait
      for (int i = begin; i < end; ++i) {
        const int vertex = order[i];
        for (int edge = graph.first[vertex]; edge < graph.first[vertex + 1]; ++edge) {
          const int target = graph.targets[edge];
          if (claim(parent, target, vertex)) batch[count++] = target;
          if (count < kBatch) continue;
          append(batch, count, order, tail);
          count = 0;
        }
      }
      append(batch, count, order, tail);
    }
  }
  return tail;
}
