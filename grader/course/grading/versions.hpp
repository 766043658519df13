#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/policy.hpp"

namespace warpmark::grading {

/// Copies the history of earlier versions to `next`. `before` was marked under `policy`.
void inherit(const gradebook::Entry& before, const gradebook::Policy& policy,
             gradebook::Entry& next);

bool was_replaced(const gradebook::Entry& given, const gradebook::Entry& current);

bool came_before(const gradebook::Entry& given, const gradebook::Entry& current);

/// Adds a doubt if Moodle's worksheet shows a change later than these files. The files of a
/// download that `is_new` are taken to be as recent as the worksheet.
void compare_with_worksheet(gradebook::Entry& entry, bool is_new);

}  // namespace warpmark::grading
