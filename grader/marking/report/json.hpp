#pragma once

#include <string>

#include "marking/result/class_result.hpp"

namespace warpmark::report {

std::string to_json(const result::Result& result);
/// The same, with what the gradebook knows of the student. It holds the seed.
std::string to_json(const result::ClassResult& marks, const result::Student& student,
                    const result::Result& result);
std::string to_json(const result::RunResult& result);

}  // namespace warpmark::report
