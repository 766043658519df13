#include <warpmark/harness.hpp>
#include <warpmark/measured.hpp>

#include "bfs.hpp"

namespace {

using Numbers = warpmark::Array<int>;

/// Random edges, with some vertices that none leads to; a wide level whose vertices all lead to the
/// same few; and a long band, which has many small levels.
enum Shape { kRandom, kCrowded, kBand };

constexpr int kUnreached = -1;
constexpr int kNoValidPath = -2;
constexpr int kBandWidth = 32;

/// Vertices are counted from the source here.
struct Plan {
  int vertices;
  int degree;
  int shape;

  int crowd() const { return vertices - 1 - degree; }

  int edges_of(int vertex, uint64_t lot) const {
    if (shape == kCrowded) return vertex == 0 ? crowd() : vertex <= crowd() ? degree : 0;
    if (degree == 0 || vertex % 64 == 63) return 0;
    return degree / 2 + static_cast<int>(lot % (degree + 1));
  }

  int target_of(int vertex, int edge, uint64_t lot) const {
    if (shape == kCrowded) return 1 + edge + (vertex == 0 ? 0 : crowd());
    if (shape == kRandom) return static_cast<int>(lot % (vertices - vertices / 16));
    const int near = vertex - kBandWidth / 4 + static_cast<int>(lot % kBandWidth);
    return near >= 0 && near < vertices ? near : vertex;
  }
};

bool has_edge(const Graph& graph, int from, int to) {
  for (int edge = graph.first[from]; edge < graph.first[from + 1]; ++edge) {
    if (graph.targets[edge] == to) return true;
  }
  return false;
}

/// Many trees are right, but in all of them a vertex is equally deep.
void find_depths(const Graph& graph, int source, const int* parent, int* depth, int* path) {
  for (int vertex = 0; vertex < graph.vertices; ++vertex) depth[vertex] = kUnreached;
  depth[source] = parent[source] == source ? 0 : kNoValidPath;
  for (int start = 0; start < graph.vertices; ++start) {
    int length = 0;
    int vertex = start;
    while (depth[vertex] == kUnreached && parent[vertex] != kUnreached) {
      depth[vertex] = kNoValidPath;  // until the path is known to end at the source
      const int above = parent[vertex];
      if (above < 0 || above >= graph.vertices || !has_edge(graph, above, vertex)) break;
      path[length++] = vertex;
      vertex = above;
    }
    for (int below = depth[vertex]; below >= 0 && length > 0;) depth[path[--length]] = ++below;
  }
}

template <class... Values>
void fail(warpmark::Harness& harness, const char* name, const char* format, Values... values) {
  char message[200];
  snprintf(message, sizeof message, format, values...);
  harness.fail(name, message);
}

void judge_parents(warpmark::Harness& harness, const Graph& graph, int source, const int* parent) {
  if (parent[source] != source)
    return fail(harness, "parent", "the source, %d, has the parent %d and not itself.", source,
                parent[source]);
  for (int vertex = 0; vertex < graph.vertices; ++vertex) {
    const int above = parent[vertex];
    if (vertex == source || above == kUnreached) continue;
    if (above < 0 || above >= graph.vertices || !has_edge(graph, above, vertex))
      return fail(harness, "parent", "vertex %d has the parent %d, but there is no such edge.",
                  vertex, above);
  }
}

void judge_order(warpmark::Harness& harness, int vertices, const int* order, int count,
                 const int* depth) {
  Numbers listed_at = harness.filled<int>(vertices, -1);
  for (int i = 0; i < count; ++i) {
    const int vertex = order[i];
    if (vertex < 0 || vertex >= vertices || depth[vertex] == kUnreached)
      return fail(harness, "order", "order[%d] is %d, which is no reached vertex.", i, vertex);
    if (listed_at[vertex] >= 0)
      return fail(harness, "order",
                  "vertex %d was claimed twice: it is both order[%d] and order[%d].", vertex,
                  listed_at[vertex], i);
    listed_at[vertex] = i;
    if (i > 0 && depth[vertex] >= 0 && depth[vertex] < depth[order[i - 1]])
      return fail(harness, "order", "order[%d] is of level %d, and follows a vertex of level %d.",
                  i, depth[vertex], depth[order[i - 1]]);
  }
}

}  // namespace

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const Plan plan{static_cast<int>(harness.argument("vertices")),
                  static_cast<int>(harness.argument("degree")),
                  static_cast<int>(harness.argument("shape"))};
  const int n = plan.vertices;
  const int source = static_cast<int>(harness.random() % n);
  Numbers first = harness.filled<int>(n + 1, 0);
  for (int vertex = 0; vertex < n; ++vertex)
    first[vertex + 1] = first[vertex] + plan.edges_of((vertex + n - source) % n, harness.random());
  Numbers targets = harness.poisoned<int>(first[n]);
  for (int vertex = 0; vertex < n; ++vertex) {
    const int planned = (vertex + n - source) % n;
    for (int edge = first[vertex]; edge < first[vertex + 1]; ++edge)
      targets[edge] =
          (plan.target_of(planned, edge - first[vertex], harness.random()) + source) % n;
  }
  const Graph graph{n, first.data(), targets.data()};

  // A search that lists vertices several times is to be told so, and not to crash.
  const int room = n + first[n] + 1;
  Numbers parent = harness.poisoned<int>(n);
  Numbers order = harness.poisoned<int>(room);
  int reached = 0;
  warpmark::measure(
      [&] { memset(parent.data(), kUnreached, n * sizeof(int)); },
      [&] { reached = breadth_first_search(graph, source, parent.data(), order.data()); });

  Numbers depth = harness.poisoned<int>(n);
  Numbers path = harness.poisoned<int>(n);
  find_depths(graph, source, parent.data(), depth.data(), path.data());
  harness.check_guards("parent", parent);
  judge_parents(harness, graph, source, parent.data());
  judge_order(harness, n, order.data(), reached < room ? reached : room, depth.data());
  harness.report("levels (-1: not reached, -2: the parents lead nowhere)", depth);
  harness.report("the returned number of vertices", reached);
}
