#pragma once

#include "service/term/store.hpp"

namespace warpmark::term {

using Files = std::map<std::string, std::string>;

/// Returns the assignment's handout ("exercises") or template ("student_template") for a person.
Files material_for(const Store& store, const Assignment& assignment, const Person& person,
                   const char* kind);

/// A Workspace is one person's files for one assignment. Whatever is replaced stays in its history.
/// Failures throw http::Refusal.
class Workspace {
 public:
  struct Version {
    int64_t number = 0;
    std::string path;
    /// The writer is a browser tab's random name, or one of the constants below.
    std::string writer;
    Instant saved = 0;
    /// A version without a size records that the file was removed.
    std::optional<int64_t> size;
  };
  static constexpr const char* kTemplate = "template";
  static constexpr const char* kSweep = "sweep";
  static constexpr const char* kUpload = "upload";

  /// The first use copies the template in.
  Workspace(Store& store, const Assignment& assignment, const Person& person);

  std::vector<Version> files();
  std::optional<Version> file(const std::string& path);
  std::vector<Version> history();
  /// Throws for a version that is not this workspace's.
  std::string content_of(int64_t version);
  Files contents();
  std::string zip();

  /// `base` is the version that was edited, or 0 for a new file. If another is current by now, the
  /// text goes into the history alone, and nothing is returned. No content removes the file.
  std::optional<int64_t> save(const std::string& path, std::optional<std::string_view> content,
                              const std::string& writer,
                              std::optional<int64_t> base = std::nullopt);
  /// Writes a job's files, all or none. Returns notes on those of the student's own that it moved.
  std::vector<std::string> merge(const Files& files, const char* writer);

 private:
  std::vector<Version> versions_where(const std::string& condition, const std::string& path = "");
  void expect_room();
  void shorten_history(const std::string& path);

  Database& database_;
  std::string assignment_;
  std::string person_;
};

}  // namespace warpmark::term
