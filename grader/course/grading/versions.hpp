#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/policy.hpp"

/// Keeps the versions of one student's work apart, since each has a time of its own.
namespace warpmark::grading {

/// Passes on to `next` what is known of the student's earlier versions. `policy` is the one that
/// `before` was marked under.
void inherit(const gradebook::Entry& before, const gradebook::Policy& policy,
             gradebook::Entry& next);

/// Whether `given` is work that `current` has replaced.
bool was_replaced(const gradebook::Entry& given, const gradebook::Entry& current);

/// Whether the platform's times or flags show that `given` came before `current`.
bool came_before(const gradebook::Entry& given, const gradebook::Entry& current);

/// Adds a doubt if Moodle's worksheet knows of a later change than the one that these files have.
/// The files of a download that `is_new` are as late as the worksheet says.
void compare_with_worksheet(gradebook::Entry& entry, bool is_new);

}  // namespace warpmark::grading
