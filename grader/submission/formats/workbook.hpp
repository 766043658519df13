#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Excel's .xlsx files, which LibreOffice, Numbers and Google Sheets write too.
namespace warpmark::submission {

/// Goes by the bytes, whatever the file is called.
bool is_workbook(std::string_view bytes);

/// Each visible sheet as UTF-8 CSV with commas, in the order of the tabs. Empty rows and cells keep
/// their places. Dates read "2026-03-02 09:15", numbers have a point and at most 15 digits, and a
/// formula gives its saved value. Throws Damaged, also for more than 32 MiB of XML, 16 MiB of text
/// or 2 million cells.
std::vector<std::string> workbook_sheets(std::string_view bytes);

}  // namespace warpmark::submission
