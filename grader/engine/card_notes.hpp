#pragma once

#include "result/result.hpp"
#include "runner/runner.hpp"

namespace warpmark::engine {

/// Says which card ran the program and what the virtual GPU added; nothing for simulated runs.
void note_card(const std::vector<const runner::Run*>& runs, const models::Machine& machine,
               std::vector<result::Finding>& notes);

/// The case for review, if a run's probe claims what cannot be.
std::optional<result::Finding> doubt_about(const std::vector<const runner::Run*>& runs);

}  // namespace warpmark::engine
