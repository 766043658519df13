#pragma once

#include "fixtures.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::test {

/// Reports the test as skipped if there is no GPU.
bool has_card();

/// Marks part 4. If RECORD_TO names a folder, the evidence is saved there as `name`.gz.
result::Part mark_on_card(const std::string& name, const fs::path& folder,
                          const spec::Assignment& assignment, bool quick);
cache::Evidence load_recording(const fs::path& file);

/// Adds limits on the speed of the kernel and the upload to the bundled assignment.
struct TimedSpec : SpecCopy {
  TimedSpec();
  spec::Assignment load() const { return spec::load_assignment(assignment()); }
};

/// A variant is the reference solution with a change that only matters on hardware.
struct Variant {
  std::string name;
  std::string source;
  std::string verdict;
  bool is_timed = false;
};
std::vector<Variant> card_variants();

}  // namespace warpmark::test
