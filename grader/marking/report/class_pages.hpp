#pragma once

#include <string>

#include "marking/report/markup.hpp"
#include "marking/result/class_result.hpp"

namespace warpmark::report {

/// The page shows no seed, instructor's path or other student. Pass `marks.result_of(student)`.
std::string feedback_page(const result::ClassResult& marks, const result::Student& student,
                          const result::Result& result);

/// The page is for the instructor, and links to `feedback/<file_stem>.html` beside it.
std::string class_page(const result::ClassResult& marks);

/// The page is for students, and names nobody. It is empty if no student has a figure.
std::string leaderboard_page(const result::ClassResult& marks);

/// Returns false, and writes nothing, if no student has a figure.
bool write_leaderboards(Markup& page, const result::ClassResult& marks);

std::string to_junit(const result::ClassResult& marks);

}  // namespace warpmark::report
