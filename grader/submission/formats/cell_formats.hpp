#pragma once

#include <string>
#include <string_view>

/// A workbook stores dates and percentages as plain numbers; only the format tells them apart.
namespace warpmark::submission {

/// Returns a simplified format code for a built-in format id.
std::string built_in_format(int number);

/// Ignores the format's rounding and locale. Workbooks from old Macs count days from 1904.
std::string cell_text(double value, std::string_view format, bool counts_from_1904);

}  // namespace warpmark::submission
