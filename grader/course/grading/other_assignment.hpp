#pragma once

#include <functional>

#include "course/gradebook/gradebook.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::grading {

/// Gives the assignment with the values that a submission is marked by.
using AssignmentOf = std::function<spec::Assignment(const gradebook::Entry&)>;

/// Whether most of the work that a download brings was written for something else. `earlier` is
/// the class that it would be added to. Nothing is built or run.
bool is_for_another_assignment(const std::vector<gradebook::Entry>& download,
                               const std::vector<gradebook::Entry>& earlier,
                               const AssignmentOf& assignment_of);

/// Moodle numbers its participants anew for each assignment. If most of the numbers that both have
/// go with other names, this gives one of the download's; else null.
const gradebook::Entry* entry_of_someone_else(const std::vector<gradebook::Entry>& download,
                                              const std::vector<gradebook::Entry>& earlier);

}  // namespace warpmark::grading
