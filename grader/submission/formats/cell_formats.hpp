#pragma once

#include <string>
#include <string_view>

/// A workbook keeps dates and shares as plain numbers, which only a cell's format tells apart.
namespace warpmark::submission {

/// The code of a format that workbooks name by its number alone, as far as it changes a meaning.
std::string built_in_format(int number);

/// The number without the rounding and the local customs of its format, such as "dd.mm.yy h:mm".
/// Workbooks from old Macs count their days from 1904.
std::string cell_text(double value, std::string_view format, bool counts_from_1904);

}  // namespace warpmark::submission
