#pragma once

#include <functional>

#include "course/gradebook/gradebook.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::grading {

using AssignmentOf = std::function<spec::Assignment(const gradebook::Entry&)>;

/// Guesses from answers and file names alone. `earlier` is the class that the download would join.
bool is_for_another_assignment(const std::vector<gradebook::Entry>& download,
                               const std::vector<gradebook::Entry>& earlier,
                               const AssignmentOf& assignment_of);

/// Moodle renumbers its participants for each assignment. If most ids that both lists share have
/// different names, returns one such entry of the download; otherwise returns null.
const gradebook::Entry* entry_of_someone_else(const std::vector<gradebook::Entry>& download,
                                              const std::vector<gradebook::Entry>& earlier);

}  // namespace warpmark::grading
