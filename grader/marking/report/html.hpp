#pragma once

#include <string>

#include "marking/report/markup.hpp"
#include "marking/result/result.hpp"

namespace warpmark::report {

/// The page is self-contained: it has no script, and loads nothing from a file or host.
std::string to_html(const result::Result& result);
std::string to_html(const result::RunResult& result);

/// These write what follows a page's title, for pages that have a frame of their own.
void write_parts(Markup& page, const std::vector<result::Part>& parts);
void write_part(Markup& page, const result::Part& part, bool is_self_check = false);
void write_run(Markup& page, const result::RunResult& result);

}  // namespace warpmark::report
