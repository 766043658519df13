#pragma once

#include "course/grading/course.hpp"

/// A summary holds what an overview and a leaderboard need, and is far quicker to read than a
/// result.
namespace warpmark::term {

std::string summary_of(const grading::Standing& standing);

/// Fills in the student's parts, pseudonym and figures, and returns the result's outline.
result::Result read_summary(const std::string& summary, result::Student& student);

}  // namespace warpmark::term
