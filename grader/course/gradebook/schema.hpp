#pragma once

#include <string>
#include <vector>

namespace warpmark::gradebook {

/// Never edit a released migration. To change the schema, append a new one.
const std::vector<std::string>& migrations();

}  // namespace warpmark::gradebook
