#pragma once

#include <string>

#include "result/result.hpp"

namespace warpmark::report {

/// One page that needs nothing else: no script, and no file or host to load from.
std::string to_html(const result::Result& result);
std::string to_html(const result::RunResult& result);

}  // namespace warpmark::report
