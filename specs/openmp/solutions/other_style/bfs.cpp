// One parallel region, a task pool made of a counter, a critical section, a reduction, and the
// textbook's plain look before the compare-and-swap.
#include "bfs.hpp"

int breadth_first_search(const Graph& g, int source, int* parent, int* order) {
  parent[source] = order[0] = source;
  int next = 0, end = 1, tail = 1, reached = 1;
#pragma omp parallel reduction(+ : reached)
  for (bool more = true; more;) {
    int* found = new int[g.vertices];
    int count = 0;
    for (int first; (first = __sync_fetch_and_add(&next, 8)) < end;) {
      for (int i = first; i < first + 8 && i < end; i++) {
        for (int e = g.first[order[i]]; e < g.first[order[i] + 1]; e++) {
          int v = g.targets[e];
          if (parent[v] == -1 && __sync_bool_compare_and_swap(parent + v, -1, order[i])) {
            reached++;
            found[count++] = v;
          }
        }
      }
    }
#pragma omp critical
    for (int i = 0; i < count; i++) order[tail++] = found[i];
    delete[] found;
#pragma omp barrier
#pragma omp single copyprivate(more)
    {
      more = end < tail;
      next = end;
      end = tail;
    }
  }
  return reached;
}
