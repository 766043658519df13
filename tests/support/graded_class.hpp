#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// Holds a download in `class`, which the built program grades into `marks`.
struct GradedClass : Folder {
  /// In part 1, `full` is right, `slip` lacks an answer, and `vague` has one answer for review.
  GradedClass();
  explicit GradedClass(const Files& download_files);

  std::string assignment = "gpus";
  std::vector<std::string> options{"--part", "1"};
  std::string environment;

  fs::path download() const { return path() / "class"; }
  fs::path out() const { return path() / "marks"; }
  void hand_in(const std::string& id, const std::string& answers) const;

  Command grade(const std::vector<std::string>& more = {}) const;
  /// Runs a warpmark command with the gradebook's folder as its first argument.
  Command run(const std::string& command, std::vector<std::string> more = {}) const;

  std::string read(const std::string& file) const { return read_file(out() / file); }
  /// Returns "id=score:status" for each row of grades.csv.
  std::string marks() const;
  std::string cell(const std::string& id, const std::string& column) const;
  /// Returns the value at a JSON pointer in the student's result file.
  std::string field(const std::string& id, const std::string& pointer) const;
};

}  // namespace warpmark::test
