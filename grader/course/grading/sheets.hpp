#pragma once

#include <string>
#include <vector>

#include "course/grading/publish.hpp"
#include "course/grading/review.hpp"

/// CSV files that people open in a spreadsheet, where no cell of theirs is taken for a formula.
namespace warpmark::grading {

std::string to_csv(const result::ClassResult& marks);
std::string to_csv(const std::vector<Move>& moves);
/// With empty columns `credits` and `why`.
std::string to_csv(const std::vector<Question>& queue);

/// The rows of such a sheet that have credits, however a spreadsheet saved it. Throws UsageError.
std::vector<Decision> read_decisions(const fs::path& file, const std::string& usual_why);

}  // namespace warpmark::grading
