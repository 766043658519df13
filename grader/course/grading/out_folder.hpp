#pragma once

#include "course/gradebook/gradebook.hpp"
#include "support/own_files.hpp"

/// The folder that `grade` is given as --out.
namespace warpmark::grading {

constexpr const char* kResultsFolder = "results";
constexpr const char* kFeedbackFolder = "feedback";
constexpr const char* kUnpackedFolder = "unpacked";
constexpr const char* kSimilarityFolder = "similarity";
constexpr const char* kClusterFolder = "cluster";
constexpr const char* kChangesFile = "changes.csv";

fs::path result_file(const std::string& id);
fs::path feedback_file(const std::string& id);

/// Makes the folder ready for a gradebook. If none of the class has been recorded there by the end
/// of its life, it takes away what was made.
class OutFolder {
 public:
  /// Throws UsageError, and makes nothing, if grading into it could destroy someone's files.
  OutFolder(fs::path out, const fs::path& download);
  ~OutFolder();
  OutFolder(const OutFolder&) = delete;
  OutFolder& operator=(const OutFolder&) = delete;

  /// The gradebook there is this process's, and holds nothing yet.
  void set_unused(bool is_unused) { is_unused_ = is_unused; }

 private:
  fs::path out_;
  bool was_made_ = false;
  bool is_unused_ = false;
};

/// Counts the exports beside a gradebook that came from schema 1 as warpmark's own, and closes
/// them.
void take_over_exports(gradebook::Gradebook& book);

/// The files beside a gradebook, which are closed to users outside the owner's group.
OwnFiles own_files_of(gradebook::Gradebook& book);

}  // namespace warpmark::grading
