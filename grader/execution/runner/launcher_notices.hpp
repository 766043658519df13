#pragma once

#include <string>
#include <string_view>

namespace warpmark::runner {

/// Removes the notices that Open MPI frames with dashes. Version 5 cannot be silenced, and its
/// notices would be mistaken for the program's own errors.
std::string without_launcher_notices(std::string_view errors);

}  // namespace warpmark::runner
