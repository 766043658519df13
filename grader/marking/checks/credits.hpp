#pragma once

#include "marking/checks/settling.hpp"

namespace warpmark::checks {

/// Returns the first sign that the program is wrong in the case, or in a case without credits of
/// its own, which every result depends on. A null case stands for all.
const Observation* wrong_result_in(const spec::Case* test_case, const spec::Program& program,
                                   const std::vector<Observation>& observations);

/// Makes a program's marks: the deductions, the credits of its cases, and the checks' awards. A
/// case without a trial was left out.
void give_credits(const spec::Program& program, const std::vector<Trial>& trials,
                  const std::vector<Observation>& observations, const std::vector<Award>& awards,
                  const RunCommands& commands, result::Part& marks);

/// Adds the award as an item, with its reasons as findings.
void give_award(const Award& award, const spec::Program* program, const RunCommands& commands,
                result::Part& marks);

}  // namespace warpmark::checks
