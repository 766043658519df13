#pragma once

#include "marking/checks/trial.hpp"
#include "marking/result/result.hpp"

namespace warpmark::checks {

/// Each command reproduces a run once a case's arguments are appended, or for the last two its
/// name.
struct RunCommands {
  std::string for_staff;
  std::string for_student;
  std::string case_for_staff;
  std::string case_for_student;
};

result::Finding finding_of(const Observation& observation, const spec::Deduction* deduction,
                           const RunCommands& commands);

/// Turns observations into findings: each cause is charged once, and its consequences become notes.
/// The total is never less than it would be with any of the causes fixed.
void settle(const spec::Program& program, std::vector<Observation> observations,
            const RunCommands& commands, result::Part& marks);
/// Does the same without raising a cause to the price of its consequences.
void name_causes(const spec::Program& program, std::vector<Observation> observations,
                 const RunCommands& commands, result::Part& marks);

}  // namespace warpmark::checks
