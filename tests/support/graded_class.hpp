#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// A folder with a download in `class`, to be graded into `marks` by the built program.
struct GradedClass : Folder {
  /// For part 1: `full` is right, `slip` lacks an answer, and one of `vague`'s is for review.
  GradedClass();
  explicit GradedClass(const Files& download_files);

  std::string assignment = "gpus";
  std::vector<std::string> options{"--part", "1"};
  std::string environment;

  fs::path download() const { return path() / "class"; }
  fs::path out() const { return path() / "marks"; }
  void hand_in(const std::string& id, const std::string& answers) const;

  Command grade(const std::vector<std::string>& more = {}) const;
  /// A command whose first argument is the gradebook's folder.
  Command run(const std::string& command, std::vector<std::string> more = {}) const;

  std::string read(const std::string& file) const { return read_file(out() / file); }
  /// From grades.csv: "id=score:status" for each row, and one cell.
  std::string marks() const;
  std::string cell(const std::string& id, const std::string& column) const;
  /// From a student's JSON, by a JSON pointer.
  std::string field(const std::string& id, const std::string& pointer) const;
};

}  // namespace warpmark::test
