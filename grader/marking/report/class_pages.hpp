#pragma once

#include <string>

#include "marking/result/class_result.hpp"

/// What is written for a marked class, beside the platforms' own formats.
namespace warpmark::report {

/// For that student's eyes: without the seed, the instructor's paths, or anything of anyone else.
/// `result` is `marks.result_of(student)`.
std::string feedback_page(const result::ClassResult& marks, const result::Student& student,
                          const result::Result& result);

/// For the instructor. It links to `feedback/<file_stem>.html` beside it.
std::string class_page(const result::ClassResult& marks);

/// A suite for each student and a case for each part.
std::string to_junit(const result::ClassResult& marks);

}  // namespace warpmark::report
