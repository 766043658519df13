#pragma once

#include "execution/runner/runner.hpp"
#include "marking/result/result.hpp"

namespace warpmark::pipeline {

/// Says which card ran the program and what the virtual GPU added; nothing for simulated runs.
void note_card(const std::vector<const evidence::Run*>& runs, const models::Machine& machine,
               std::vector<result::Finding>& notes);

/// The case for review, if a run's probe claims what cannot be.
std::optional<result::Finding> doubt_about(const std::vector<const evidence::Run*>& runs);

}  // namespace warpmark::pipeline
