#pragma once

#include "submission/names.hpp"

namespace warpmark::intake {

inline void remark_on(submission::Names& remarks, const std::string& matter,
                      const submission::Names& ids) {
  if (!ids.empty()) remarks.push_back(matter + ": " + submission::some_of(ids) + ".");
}

}  // namespace warpmark::intake
