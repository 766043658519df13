#pragma once

#include <atomic>
#include <functional>

#include "service/term/store.hpp"

namespace warpmark::term {

/// Reads the course that a store's folder holds. Throws UsageError.
Course read_course(Store& store, const Course* earlier = nullptr);

/// A Term is a course that is being served. The files are its only settings: pages change the
/// course by writing them, and the gradebook follows whatever they say.
class Term : public Store {
 public:
  explicit Term(const fs::path& folder);

  std::shared_ptr<const Course> course();
  /// Says why the files on disk are not in force, or returns "".
  std::string problem();

  /// Takes up whatever has changed on disk. A change to a spec's data or harness is noticed only
  /// if its assignment is named.
  void refresh(const std::string& assignment = "");

  /// Rewrites course.yaml, and returns notes for the user. A `version` that is not empty must be
  /// the course's. Throws UsageError or http::Refusal, and then changes nothing.
  std::vector<std::string> edit(const std::string& version,
                                const std::function<spec::Node(const Course&)>& change);
  /// Writes a file of the course, and takes it back if the course then fails to load.
  void replace(const fs::path& file, const std::string& content);

 private:
  std::string disk_stamp();
  void adopt(Course course);

  std::recursive_mutex loading_;
  std::mutex current_lock_;
  std::shared_ptr<const Course> course_;
  std::string problem_;
  std::string stamp_;
  Instant last_look_ = 0;
};

/// Returns the run that the assignment's settings ask for, which may not be applied yet.
gradebook::Run wanted_run(Store& store, const Assignment& assignment);
void mark_all_stale(Store& store, const Assignment& assignment);
/// Returns when marks were first published, or 0.
Instant published_at(Store& store, const Assignment& assignment);

}  // namespace warpmark::term
