#pragma once

#include <vector>

#include "marking/spec/question.hpp"
#include "submission/answers/lists.hpp"

namespace warpmark::checks {

using Cell = submission::TypedList::Entry;
using Cells = std::vector<Cell>;
using Grid = std::vector<Cells>;

/// The ways to lay what was typed over a key whose rows have these lengths: by the rows' names, as
/// it stands, without a heading or a column of numbers, on its side, or from one long line; and
/// each with its bare numbers in the base unit. There is at least one, and that of a sequence has
/// one row.
std::vector<Grid> arrangements_of(const submission::TypedList& typed,
                                  const spec::Question& question, const std::vector<size_t>& shape);

}  // namespace warpmark::checks
