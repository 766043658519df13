#pragma once

#include "course/grading/course.hpp"

namespace warpmark::grading {

/// Takes the late penalty off the raw score. `set_penalty` is a marker's override, or null.
void add_final_score(const gradebook::Policy& policy, const gradebook::Entry& entry,
                     const gradebook::Override* set_penalty, Standing& standing);

std::string penalty_matter(const gradebook::Entry& entry, const Standing& standing);

/// Throws UsageError if a name in the policy fits nobody or several people. The roster supplies the
/// addresses and logins of students who have not handed in.
void expect_known_students(const gradebook::Policy& policy, const gradebook::Run& run,
                           const std::optional<fs::path>& roster);

std::vector<std::string> policy_remarks(const gradebook::Policy& policy, const gradebook::Run& run);

}  // namespace warpmark::grading
