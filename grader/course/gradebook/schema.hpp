#pragma once

#include <string>
#include <vector>

namespace warpmark::gradebook {

/// A released entry is never edited: a change of the schema is a new one at the end.
const std::vector<std::string>& migrations();

}  // namespace warpmark::gradebook
