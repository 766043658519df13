#include "bfs.hpp"

int breadth_first_search(const Graph& graph, int source, int* parent, int* order) {
  parent[source] = source;
  order[0] = source;
  // `order` can serve as the queue: work through one level, and append the next behind it.
  return 1;
}
