#pragma once

#include <set>

#include "course/grading/grade.hpp"

namespace warpmark::grading {

/// Reads a download and merges it with the gradebook's class. Nothing changes before commit(), so a
/// refused download leaves no trace.
class ClassIntake {
 public:
  /// Throws UsageError for a download that is unreadable, or of another assignment or platform.
  ClassIntake(gradebook::Gradebook& book, const spec::Assignment& assignment,
              const Request& request, const std::string& secret);

  void fill(gradebook::Run& run) const;
  const std::string& platform() const { return platform_; }
  const std::vector<std::string>& remarks() const { return remarks_; }

  /// Moves the unpacked submissions into place. Returns notes on the files that were moved aside.
  std::vector<std::string> commit();

 private:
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
  std::vector<std::string> staged_;
  std::string platform_;
  std::vector<std::string> remarks_;
};

}  // namespace warpmark::grading
