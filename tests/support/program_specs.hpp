#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// The assignment has one part, "1", of 10 credits, and each finding costs all 10. `program` is the
/// inside of a YAML map, and `checks` that of a list. `files` are written beside the spec.
struct ProgramSpec : Folder {
  ProgramSpec(const std::string& program, const std::string& checks, const Files& files = {});
  spec::Assignment load() const { return spec::load_assignment(string()); }
};

}  // namespace warpmark::test
