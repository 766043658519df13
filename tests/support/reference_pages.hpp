#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// Writes the pages of docs/reference from the declarations in the code, by file name.
Files reference_pages();

}  // namespace warpmark::test
