#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpmark::submission {

bool is_workbook(std::string_view bytes);

/// Returns each visible .xlsx sheet as UTF-8 CSV, in tab order, with empty rows and cells in place.
/// Dates read "2026-03-02 09:15", numbers have at most 15 digits, and a formula gives its saved
/// value. Throws Damaged, also beyond 32 MiB of XML, 16 MiB of text or 2 million cells.
std::vector<std::string> workbook_sheets(std::string_view bytes);

}  // namespace warpmark::submission
