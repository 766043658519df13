#pragma once

#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "course/grading/decision.hpp"

namespace warpmark::cli {

struct ClassArguments {
  /// This names an assignment of a served course, and is empty for a folder of `grade`.
  std::string assignment;
  std::string out;
  std::optional<uint64_t> seed;
  std::optional<std::string> roster;
  std::optional<std::string> policy;
  unsigned jobs = 0;
  bool slurm = false;
  std::optional<std::string> site;
  bool fresh = false;
  bool force = false;
  bool no_scaling = false;
  bool unconfined = false;
  grading::Decision decision;
  std::string sheet;
  std::string marker;
  std::vector<std::string> students;
  bool undo = false;
};

ExitStatus grade(const Arguments& arguments, const ClassArguments& course);
ExitStatus review(const ClassArguments& course);
ExitStatus override_mark(const ClassArguments& course);
ExitStatus remove_students(const ClassArguments& course);
ExitStatus history(const ClassArguments& course);
ExitStatus export_marks(const ClassArguments& course);

}  // namespace warpmark::cli
