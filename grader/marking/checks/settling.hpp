#pragma once

#include "marking/checks/trial.hpp"
#include "marking/result/result.hpp"

namespace warpmark::checks {

/// Each command runs the program by hand, once a case's arguments are appended.
struct RunCommands {
  std::string for_staff;
  std::string for_student;
};

/// Turns observations into findings: each cause once, and consequences as notes. Together they cost
/// no less than they would with any of the causes mended.
void settle(const spec::Program& program, std::vector<Observation> observations,
            const RunCommands& commands, result::Part& marks);

}  // namespace warpmark::checks
