#pragma once

#include <string>

#include "marking/result/class_result.hpp"

namespace warpmark::report {

std::string to_json(const result::Result& result);
/// Adds the student's entry in the gradebook. The output holds the secret seed.
std::string to_json(const result::ClassResult& marks, const result::Student& student,
                    const result::Result& result);
std::string to_json(const result::RunResult& result);

}  // namespace warpmark::report
