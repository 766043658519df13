#pragma once

#include <vector>

#include "marking/spec/question.hpp"
#include "submission/answers/lists.hpp"

namespace warpmark::checks {

using Cell = submission::TypedList::Entry;
using Cells = std::vector<Cell>;
using Grid = std::vector<Cells>;

/// Returns the ways to fit a typed list to a key with these row lengths: by row names, as typed,
/// without numbering, transposed or split from one line, each also with bare numbers in the base
/// unit. There is at least one grid, and a sequence's grid has one row.
std::vector<Grid> arrangements_of(const submission::TypedList& typed,
                                  const spec::Question& question, const std::vector<size_t>& shape);

}  // namespace warpmark::checks
