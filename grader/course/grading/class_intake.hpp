#pragma once

#include <set>

#include "course/grading/grade.hpp"

namespace warpmark::grading {

/// Reads a download, and works out the class that it makes together with the gradebook's. Until
/// commit() it changes nothing, so that a refusal leaves no trace.
class ClassIntake {
 public:
  /// Throws UsageError for a download that is unreadable, or of another assignment or platform.
  ClassIntake(gradebook::Gradebook& book, const spec::Assignment& assignment,
              const Request& request, const std::string& secret);

  /// Gives the run its entries, and those who are missing or removed.
  void fill(gradebook::Run& run) const;
  const std::string& platform() const { return platform_; }
  /// What holds for as long as the same download is given.
  const std::vector<std::string>& remarks() const { return remarks_; }

  /// Moves what was unpacked to its place. Returns where files that were in the way are kept.
  std::vector<std::string> commit();

 private:
  /// A hidden folder beside the gradebook, which ends with its scope.
  struct Staging {
    explicit Staging(const fs::path& out);
    ~Staging();
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    fs::path path;
  };

  std::vector<gradebook::Entry> read_download(intake::ClassList& list);
  void expect_own(const std::vector<gradebook::Entry>& download,
                  const std::vector<gradebook::Entry>& earlier) const;
  void settle_platform(intake::ClassList& list);
  void draw_variant(gradebook::Entry& entry) const;
  void enrol_again(intake::ClassList& list);

  gradebook::Gradebook& book_;
  const spec::Assignment& assignment_;
  const Request& request_;
  const std::string& secret_;
  const RestoredFile kept_roster_;
  const std::optional<fs::path> roster_;
  const Staging staging_;

  std::vector<gradebook::Entry> entries_;
  std::set<std::string> removed_;
  std::vector<intake::Person> missing_;
  std::vector<std::string> downloads_;
  /// The ids of the submissions that wait in the staging folder.
  std::vector<std::string> staged_;
  std::string platform_;
  std::vector<std::string> remarks_;
};

}  // namespace warpmark::grading
