#pragma once

#include <string>
#include <vector>

#include "course/grading/publish.hpp"
#include "course/grading/review.hpp"

/// These CSV files are for spreadsheets, so cells that look like formulas are escaped.
namespace warpmark::grading {

std::string to_csv(const result::ClassResult& marks);
std::string to_csv(const std::vector<Move>& moves);
std::string to_csv(const std::vector<Question>& queue);

/// Reads the rows of a review sheet that have credits. Throws UsageError if it lacks the columns.
std::vector<Decision> read_decisions(const fs::path& file, const std::string& usual_why);

}  // namespace warpmark::grading
