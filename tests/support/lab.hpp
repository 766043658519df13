#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// A Lab is an assignment with the machine `card` and one part, "1", of 10 credits. `part` is the
/// YAML of its program and checks, and `files` are written beside the spec.
struct Lab : Folder {
  explicit Lab(const std::string& part, const Files& files = {});
  result::Part mark(const Files& work) const;
};

/// Returns text such as "4 too-slow" or "0 - review work-on-host".
std::string score_and_verdict(const result::Part& marks);
/// Returns the names and the contents of all files in the folder, as one text.
std::string everything_in(const fs::path& folder);

}  // namespace warpmark::test
