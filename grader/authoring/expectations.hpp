#pragma once

#include "authoring/claim.hpp"
#include "authoring/faulty_outputs.hpp"
#include "authoring/solutions.hpp"
#include "marking/result/result.hpp"

namespace warpmark::authoring {

Claim expect_everything(const result::Part& marks);
/// `changed` holds the cases whose outputs were made faulty. Returns the problem, or "".
std::string credits_for_faulty(const FaultyOutput& faulty,
                               const std::set<const spec::Case*>& changed,
                               const result::Part& right, const result::Part& marks);
/// `markings` are those of the reference and then of the listed solutions.
std::optional<Claim> expect_full_speed(
    const std::vector<std::pair<std::string, result::Part>>& markings);
Claim expect_next_to_nothing(const result::Part& marks);
Claim expect_findings(const spec::Assignment& assignment, const Solution& solution,
                      const result::Result& marks);

}  // namespace warpmark::authoring
