#pragma once

#include "authoring/claim.hpp"
#include "authoring/solutions.hpp"
#include "marking/result/result.hpp"

namespace warpmark::authoring {

Claim expect_everything(const result::Part& marks);
Claim expect_next_to_nothing(const result::Part& marks);
Claim expect_findings(const spec::Assignment& assignment, const Solution& solution,
                      const result::Result& marks);

}  // namespace warpmark::authoring
