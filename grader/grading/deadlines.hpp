#pragma once

#include "grading/course.hpp"

namespace warpmark::grading {

/// Takes the late penalty off the raw score. `set_penalty` is a marker's, or null.
void add_final_score(const gradebook::Policy& policy, const gradebook::Entry& entry,
                     const gradebook::Override* set_penalty, Standing& standing);

/// Says where the policy and the class do not fit each other.
std::vector<std::string> policy_remarks(const gradebook::Policy& policy, const gradebook::Run& run);

}  // namespace warpmark::grading
