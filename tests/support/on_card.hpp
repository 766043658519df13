#pragma once

#include "fixtures.hpp"
#include "marking/pipeline/options.hpp"

/// What the tests on a real GPU share with those on its recordings.
namespace warpmark::test {

/// If there is none, it says the words by which CTest knows the test as skipped.
bool has_card();

/// Marks part 4. With RECORD_TO set to a folder, the evidence is saved there under the name.
result::Part mark_on_card(const std::string& name, const fs::path& folder,
                          const spec::Assignment& assignment, bool quick);
cache::Evidence load_recording(const fs::path& file);

/// The bundled assignment, with limits on the speed of the kernel and of the upload.
struct TimedSpec : SpecCopy {
  TimedSpec();
  spec::Assignment load() const { return spec::load_assignment(assignment()); }
};

/// The reference solution, changed in a way that only matters on hardware.
struct Variant {
  std::string name;
  std::string source;
  std::string verdict;
  /// It is marked by TimedSpec.
  bool is_timed = false;
};
std::vector<Variant> card_variants();

}  // namespace warpmark::test
