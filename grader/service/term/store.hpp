#pragma once

#include <mutex>
#include <thread>

#include "service/term/course/course.hpp"

namespace warpmark::term {

using gradebook::Database;
using Row = Database::Row;
using Blob = Database::Blob;

inline Instant now() { return std::time(nullptr); }

/// Throws UsageError unless the folder holds a course file or a gradebook.
void expect_course(const fs::path& folder);

/// A Store is a course's database and the folder beside it. Any thread may use it.
class Store {
 public:
  explicit Store(const fs::path& folder);

  const fs::path& folder() const { return folder_; }
  bool is_graded_folder() const { return is_graded_folder_; }
  /// Returns a subfolder of `store`, which only the owner's group can enter.
  fs::path place(const char* name) const;

  /// Returns the calling thread's connection.
  Database& database();
  gradebook::Gradebook book(const Assignment& assignment) {
    return {folder_, database(), assignment.scope};
  }

  /// Returns "" for a setting that was never set.
  std::string setting(const std::string& name);
  void set(const std::string& name, const std::string& value);
  /// This random text is made once for each course. Variants and aliases are drawn from it.
  const std::string& secret() const { return secret_; }

 private:
  fs::path folder_;
  bool is_graded_folder_;
  std::mutex lock_;
  std::map<std::thread::id, std::unique_ptr<Database>> connections_;
  std::string secret_;
};

/// Copies the course's files and a snapshot of its database into a new folder, which can be served.
void back_up(Store& store, const fs::path& target);

}  // namespace warpmark::term
