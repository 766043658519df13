#pragma once

#include <string_view>

namespace warpmark::report {

/// Whether the text is a page or the JSON of `check` or `run`, which the next one may replace.
bool is_report(std::string_view text);

}  // namespace warpmark::report
