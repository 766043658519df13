#pragma once

#include "marking/pipeline/options.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::pipeline {

/// A report prints these commands so that its reader can reproduce a part's findings.
class Commands {
 public:
  static Commands for_staff(const spec::Assignment& assignment, const spec::Part& part,
                            const fs::path& submission, const Options& options);
  /// These commands work in the student's own folder, and give away no path and no seed.
  static Commands for_student(const spec::Assignment& assignment, const spec::Part& part,
                              const Options& options);

  std::string check;
  /// A case's arguments follow this command. It is empty for a part without a program.
  std::string run;
  /// A case's name follows this one.
  std::string run_case;
};

}  // namespace warpmark::pipeline
