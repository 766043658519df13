#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// An assignment of one part, "1", of 10 credits, at which each finding is priced too. `program` is
/// the inside of a YAML map, and `checks` that of a list. `files` lie beside the spec.
struct ProgramSpec : Folder {
  ProgramSpec(const std::string& program, const std::string& checks, const Files& files = {});
  spec::Assignment load() const { return spec::load_assignment(string()); }
};

}  // namespace warpmark::test
