#pragma once

#include "marking/result/result.hpp"

namespace warpmark::report {

/// The result as its student may see it: without the seed, what hidden cases hold, and the paths of
/// the machine that marked it, and with commands that work in the student's own folder.
result::Result for_student(result::Result result);

}  // namespace warpmark::report
