#pragma once

#include <string>

#include "result/result.hpp"

namespace warpmark::report {

std::string to_json(const result::Result& result);
std::string to_json(const result::RunResult& result);

}  // namespace warpmark::report
