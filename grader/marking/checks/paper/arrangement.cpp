#include "marking/checks/paper/arrangement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpmark::checks {
namespace {

Cells flattened(const Grid& grid) {
  Cells cells;
  for (const Cells& row : grid) cells.insert(cells.end(), row.begin(), row.end());
  return cells;
}

/// In "3, 4, 8 ms" the last unit applies to every entry.
void spread_unit(Cells& cells) {
  if (cells.empty() || std::ranges::count_if(cells, [](const Cell& c) { return !!c.unit; }) != 1)
    return;
  if (const auto unit = cells.back().unit) {
    for (Cell& cell : cells) cell.unit = unit;
  }
}

/// A student may write "0.4, 0.8" where shares are asked for in percent.
Grid in_base_unit(Grid grid, models::Dimension dimension) {
  for (Cells& row : grid) {
    for (Cell& cell : row) cell.unit = cell.unit.value_or(models::Unit{1, dimension});
  }
  return grid;
}

/// Rows with unknown names are ignored if all the expected rows are present.
std::optional<Grid> by_names(const submission::TypedList& typed,
                             const std::vector<std::string>& names) {
  Grid grid(names.size());
  size_t matched = 0;
  size_t others = 0;
  for (const auto& row : typed.rows) {
    if (row.entries.empty()) continue;
    const size_t place = std::ranges::find(names, row.label, submission::label_of) - names.begin();
    if (place < names.size() && !grid[place].empty()) return std::nullopt;
    if (place < names.size()) grid[place] = row.entries;
    ++(place < names.size() ? matched : others);
  }
  if (matched == 0 || (others > 0 && matched < names.size())) return std::nullopt;
  return grid;
}

bool counts_up(const Cells& cells) {
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].number != cells[0].number + static_cast<double>(i)) return false;
  }
  return cells.size() > 1 && (cells[0].number == 0 || cells[0].number == 1);
}

Grid without_numbering(Grid grid, size_t height, size_t width) {
  if (grid.size() == height + 1 && counts_up(grid.front())) grid.erase(grid.begin());
  Cells first;
  for (const Cells& row : grid) {
    if (row.size() == width + 1) first.push_back(row.front());
  }
  if (first.size() == grid.size() && counts_up(first)) {
    for (Cells& row : grid) row.erase(row.begin());
  }
  return grid;
}

std::optional<Grid> transposed(const Grid& grid, size_t height, size_t width) {
  const auto is_column = [&](const Cells& row) { return row.size() == height; };
  if (height == width || grid.size() != width || !std::ranges::all_of(grid, is_column))
    return std::nullopt;
  Grid turned(height);
  for (const Cells& row : grid) {
    for (size_t i = 0; i < height; ++i) turned[i].push_back(row[i]);
  }
  return turned;
}

std::optional<Grid> cut_into_rows(const Cells& cells, const std::vector<size_t>& shape) {
  if (cells.size() != std::reduce(shape.begin(), shape.end())) return std::nullopt;
  Grid grid;
  auto next = cells.begin();
  for (const size_t length : shape) {
    grid.emplace_back(next, next + length);
    next += length;
  }
  return grid;
}

}  // namespace

std::vector<Grid> arrangements_of(const submission::TypedList& written,
                                  const spec::Question& question,
                                  const std::vector<size_t>& shape) {
  submission::TypedList typed = written;
  for (auto& row : typed.rows) {
    if (row.is_for_all && !question.any_order)
      row.entries.resize(shape.front(), Cell(row.entries.back()));
  }
  Grid plain;
  for (const auto& row : typed.rows) {
    if (!row.entries.empty()) plain.push_back(row.entries);
  }
  std::optional<Grid> named = by_names(typed, question.rows);
  std::vector<Grid> grids;
  if (question.kind == spec::Question::Sequence) {
    for (size_t i = 0; named && i < named->size(); ++i) {
      if ((*named)[i].empty()) (*named)[i].push_back({std::nan("")});
    }
    grids.push_back({flattened(named.value_or(plain))});
    // Only some of the names may have been recognised, as in "CPU 29 %, A 65 %, B 63 %".
    if (named && grids.back().front().size() > shape.front()) grids.push_back({flattened(plain)});
    if (Cells cells = flattened(plain);
        shape.front() == 2 && cells.size() == 3 && cells[2].number == 1 && !question.any_order)
      grids.push_back({{cells[0], cells[1]}});
    if (!named && plain.size() > 1) {
      grids.push_back({flattened(without_numbering(plain, 1, shape.front()))});
      grids.push_back({flattened(without_numbering(plain, shape.front(), 1))});
    }
  } else if (named) {
    grids.push_back(*named);
  } else {
    grids.push_back(without_numbering(plain, shape.size(), shape.front()));
    for (const auto& other : {transposed(without_numbering(plain, shape.front(), shape.size()),
                                         shape.size(), shape.front()),
                              cut_into_rows(flattened(plain), shape)}) {
      if (other) grids.push_back(*other);
    }
  }
  for (Grid& grid : grids) std::ranges::for_each(grid, spread_unit);
  for (size_t i = 0, count = grids.size(); i < count && question.unit.scale != 1; ++i)
    grids.push_back(in_base_unit(grids[i], question.unit.dimension));
  return grids;
}

}  // namespace warpmark::checks
