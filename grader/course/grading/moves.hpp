#pragma once

#include <optional>
#include <string>

#include "course/gradebook/gradebook.hpp"

namespace warpmark::grading {

/// A move is a mark that has changed since the last export.
struct Move {
  std::string id;
  std::string name;
  /// Each value is a score, "review" or "not-run".
  std::string before;
  std::string after;
  /// A cause reads like "part 4: 22 -> 30".
  std::string causes;
};

/// The mark's stamp is left empty.
gradebook::Mark mark_of(const result::ClassResult& heading, const result::Student& student);

std::optional<Move> move_between(const gradebook::Entry& entry, const gradebook::Mark& before,
                                 const gradebook::Mark& after);

}  // namespace warpmark::grading
