#pragma once

/// The edges from vertex u lead to targets[first[u]], ..., targets[first[u + 1] - 1].
struct Graph {
  int vertices;
  const int* first;
  const int* targets;
};

/// Searches from `source`, and returns the number of vertices that it reaches, the source included.
/// - `parent` comes filled with -1. It gets, for each reached vertex, the one before it on some
///   shortest path; the source is its own parent.
/// - `order` has room for all vertices. It gets each reached vertex once, level by level, in any
///   order within a level.
/// It is called outside any parallel region.
int breadth_first_search(const Graph& graph, int source, int* parent, int* order);
