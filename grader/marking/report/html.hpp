#pragma once

#include <string>

#include "marking/report/markup.hpp"
#include "marking/result/result.hpp"

namespace warpmark::report {

/// One page that needs nothing else: no script, and no file or host to load from.
std::string to_html(const result::Result& result);
std::string to_html(const result::RunResult& result);

/// An overview of the parts, and each in full.
void write_parts(Markup& page, const std::vector<result::Part>& parts);

}  // namespace warpmark::report
