#pragma once

#include <string_view>

namespace warpmark::report {

/// Recognises the HTML and JSON of `check` and `run`, which a later report may overwrite.
bool is_report(std::string_view text);

}  // namespace warpmark::report
