#pragma once

#include "intake/names.hpp"

namespace warpmark::intake {

/// Adds "matter: a, b." for the instructor, unless there is nobody to name.
inline void remark_on(Names& remarks, const std::string& matter, const Names& ids) {
  if (!ids.empty()) remarks.push_back(matter + ": " + some_of(ids) + ".");
}

}  // namespace warpmark::intake
