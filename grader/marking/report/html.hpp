#pragma once

#include <string>

#include "marking/report/markup.hpp"
#include "marking/result/result.hpp"

namespace warpmark::report {

/// The page is self-contained: it has no script, and loads nothing from a file or host.
std::string to_html(const result::Result& result);
std::string to_html(const result::RunResult& result);

void write_parts(Markup& page, const std::vector<result::Part>& parts);

}  // namespace warpmark::report
