#pragma once

#include "submission/names.hpp"

namespace warpmark::intake {

/// Adds "matter: a, b." for the instructor, unless there is nobody to name.
inline void remark_on(submission::Names& remarks, const std::string& matter,
                      const submission::Names& ids) {
  if (!ids.empty()) remarks.push_back(matter + ": " + submission::some_of(ids) + ".");
}

}  // namespace warpmark::intake
