#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// Returns the pages of docs/reference by file name, generated from the declarations in the code.
Files reference_pages();

}  // namespace warpmark::test
