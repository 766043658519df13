#include "course/grading/hashes.hpp"

#include <set>

#include "course/workers/batch.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "submission/submission.hpp"
#include "support/error.hpp"
#include "support/file_hash.hpp"

namespace warpmark::grading {
namespace {

/// Subfolders are skipped, since the spec may lie in the folder that holds the whole course.
void add_yaml_files(Hash& hash, const fs::path& folder) {
  std::error_code absent;
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().extension() == ".yaml") files.insert(entry.path());
  }
  for (const fs::path& file : files) add_file(hash, file.filename(), file);
}

}  // namespace

std::string submission_hash(const fs::path& folder) {
  Hash hash;
  try {
    for (const fs::path& file : submission::open_folder(folder).files)
      add_file(hash, file, folder / file);
  } catch (const std::runtime_error&) {
    hash.add("unreadable");
  }
  return hash.finish();
}

std::string spec_hash(const spec::Assignment& assignment, const fs::path& argument) {
  Hash all;
  all.add(workers::hash_of_spec(assignment, argument));
  for (const spec::Part& part : assignment.parts) {
    if (part.program && part.program->machine)
      add_file(all, "machine", part.program->machine->file);
    if (!part.program || part.program->plan.files.empty()) continue;
    all.add(part.program->plan.fingerprint());
    // Every toolchain is hashed, since checks may name others than the plan does.
    for (const fs::path& folder : spec::toolchain_folders(assignment.folder)) {
      for (const fs::path& file : regular_files(folder)) add_file(all, file, folder / file);
    }
  }
  // Every machine is hashed, since checks may name others than the part does.
  for (const fs::path& folder :
       {assignment.folder, assignment.folder / "../machines", data_directory() / "specs/machines"})
    add_yaml_files(all, folder);
  try {
    all.add(submission_hash(assignment.material("reference")));
  } catch (const UsageError&) {
    all.add("no reference solution");
  }
  return all.finish();
}

const std::string& program_hash() {
  static const std::string hash = file_hash("/proc/self/exe");
  return hash;
}

}  // namespace warpmark::grading
