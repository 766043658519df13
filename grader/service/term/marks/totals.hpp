#pragma once

#include "service/term/term.hpp"

namespace warpmark::term {

struct Cell {
  /// A missing mark counts as 0 once its assignment is over, and is `NotYet` before.
  enum State { NotYet, Missing, Undecided, Decided };
  State state = NotYet;
  Credits score;
  bool is_dropped = false;
};

/// Returns the sum of the weighted scores without the lowest, whose cells it flags. It is empty
/// while a mark is undecided, or if there is none. The cells follow the course's assignments.
std::optional<Credits> total_of(const Course& course, std::vector<Cell>& cells);

/// Returns the student's cells from published marks alone.
std::vector<Cell> published_cells(Store& store, const Course& course, const Person& student);

/// The file has the marks in force, whether published or not.
std::string grades_csv(Term& term);

}  // namespace warpmark::term
