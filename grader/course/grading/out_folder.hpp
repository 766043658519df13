#pragma once

#include "course/gradebook/gradebook.hpp"
#include "support/own_files.hpp"

namespace warpmark::grading {

constexpr const char* kResultsFolder = "results";
constexpr const char* kFeedbackFolder = "feedback";
constexpr const char* kUnpackedFolder = "unpacked";
constexpr const char* kSimilarityFolder = "similarity";
constexpr const char* kClusterFolder = "cluster";
constexpr const char* kChangesFile = "changes.csv";

fs::path result_file(const std::string& id);
fs::path feedback_file(const std::string& id);

/// Prepares the --out folder. The destructor removes what was created if it stayed unused.
class OutFolder {
 public:
  /// Throws UsageError, and creates nothing, if grading into `out` could destroy someone's files.
  OutFolder(fs::path out, const fs::path& download);
  ~OutFolder();
  OutFolder(const OutFolder&) = delete;
  OutFolder& operator=(const OutFolder&) = delete;

  /// Pass true only while this process has the gradebook locked and it is still empty.
  void set_unused(bool is_unused) { is_unused_ = is_unused; }

 private:
  fs::path out_;
  bool was_made_ = false;
  bool is_unused_ = false;
};

/// Registers the exports of a schema 1 gradebook as warpmark's own, and makes them private.
void take_over_exports(gradebook::Gradebook& book);

/// The returned files are not readable outside the owner's group.
OwnFiles own_files_of(gradebook::Gradebook& book);

}  // namespace warpmark::grading
