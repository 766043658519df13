#pragma once

#include <map>
#include <string>
#include <vector>

#include "execution/plan/plan.hpp"
#include "marking/pipeline/options.hpp"
#include "support/serial.hpp"

/// The server and a job's process talk through the files of one folder, so the process may run on
/// any machine that shares it.
namespace warpmark::jobs {

inline constexpr const char* kOrderFile = "order";
inline constexpr const char* kArchiveFile = "archive";
inline constexpr const char* kStepFile = "step";
inline constexpr const char* kOutputFile = "output";
inline constexpr const char* kOutcomeFile = "outcome";

struct Order {
  std::string kind;
  std::string course_folder;
  std::string spec;
  std::string spec_hash;
  std::vector<std::string> parts;
  bool quick = false;
  plan::Device device = plan::Device::Virtual;
  pipeline::Scaling scaling = pipeline::Scaling::Required;
  uint64_t seed = 0;
  /// These two make the variant's spec::Draw, so that no job learns the course's secret.
  std::string student;
  std::string variant_seed;
  /// The first cache is the assignment's, and the second holds one student's builds and runs.
  std::string shared_cache;
  std::string own_cache;
  /// A hand-in is unpacked into this folder for good.
  std::string work_folder;
  bool wants_self_check = false;
  bool is_background = false;
  /// This is a JSON object, with the part, file, case and arguments that a student chose.
  std::string settings;
};
WARPMARK_FIELDS(Order, kind, course_folder, spec, spec_hash, parts, quick, device, scaling, seed,
                student, variant_seed, shared_cache, own_cache, work_folder, wants_self_check,
                is_background, settings)

struct Outcome {
  /// The error is for the staff, and means that the job did nothing.
  std::string error;
  bool has_other_spec = false;
  /// These are stored results: the marks, and what a release tells.
  std::string result;
  std::string self_check;
  std::string submission_hash;
  std::vector<std::string> doubts;
  std::vector<std::string> notes;
  /// The report is a JSON object for the student's page.
  std::string report;
  /// These files go into the student's workspace.
  std::map<std::string, std::string> files;
};
WARPMARK_FIELDS(Outcome, error, has_other_spec, result, self_check, submission_hash, doubts, notes,
                report, files)

/// Carries out the order in the folder, and leaves its outcome there.
void work_on(const fs::path& folder);

/// Writes through a uniquely named file, so that readers and other writers never see half of it.
void write_whole(const fs::path& file, std::string_view content);

}  // namespace warpmark::jobs
