#pragma once

#include "course/grading/course.hpp"

namespace warpmark::grading {

/// Takes the late penalty off the raw score. `set_penalty` is a marker's, or null.
void add_final_score(const gradebook::Policy& policy, const gradebook::Entry& entry,
                     const gradebook::Override* set_penalty, Standing& standing);

/// For the marker: why a standing needs a penalty.
std::string penalty_matter(const gradebook::Entry& entry, const Standing& standing);

/// Throws UsageError, with the policy's line, for an entry that fits nobody or several people. Only
/// the roster knows the addresses and logins of those who have not handed in.
void expect_known_students(const gradebook::Policy& policy, const gradebook::Run& run,
                           const std::optional<fs::path>& roster);

/// Says where the policy and the class do not fit each other.
std::vector<std::string> policy_remarks(const gradebook::Policy& policy, const gradebook::Run& run);

}  // namespace warpmark::grading
