#pragma once

#include "execution/runner/runner.hpp"
#include "marking/result/result.hpp"

namespace warpmark::pipeline {

void note_card(const std::vector<const evidence::Run*>& runs, const models::Machine& machine,
               std::vector<result::Finding>& notes);

std::optional<result::Finding> doubt_about(const std::vector<const evidence::Run*>& runs);

}  // namespace warpmark::pipeline
