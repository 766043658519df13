#pragma once

#include <string>
#include <vector>

#include "marking/result/result.hpp"

namespace warpmark::report {

struct Terminal {
  bool colour = false;
  size_t width = 100;
};

std::string to_text(const result::Result& result, Terminal terminal);
std::string to_text(const result::Part& part, Terminal terminal);
std::string to_text(const result::RunResult& result, Terminal terminal);
std::string to_text(const std::vector<result::Finding>& findings, Terminal terminal);
std::string to_text(const std::vector<result::SolvedPart>& parts, Terminal terminal);

}  // namespace warpmark::report
