#pragma once

#include <string>
#include <string_view>

namespace warpmark::runner {

/// The standard error of a launcher, less the notices that Open MPI frames with dashes. Version 5
/// cannot be told to keep quiet, and its notices would pass for the program's last words.
std::string without_launcher_notices(std::string_view errors);

}  // namespace warpmark::runner
