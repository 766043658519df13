#pragma once

#include <string>

#include "gpu/trace/profile.hpp"

namespace warpmark::trace {

/// A Use is something that a line of the student's was compiled into, whether or not it runs.
struct Use {
  enum Kind { Call, Instruction };
  Kind kind = Call;
  /// A function's name has its namespaces, but no parameters or template arguments.
  std::string name;
  SourceLine where;
};

}  // namespace warpmark::trace
