#pragma once

#include <string>
#include <utility>
#include <vector>

#include "marking/result/result.hpp"

namespace warpmark::report {

/// Returns "scale.cu:7", "answers.yaml" or "".
std::string place_of(const result::Finding& finding);
std::vector<std::pair<std::string, std::string>> places_of(const result::Finding& finding);
std::vector<std::pair<std::string, std::string>> evidence_of(const result::Finding& finding);
std::vector<std::pair<std::string, std::string>> commands_of(const result::Finding& finding);
std::string note_text(const result::Finding& note);
std::string score_text(double score, double max_score, double pending);
std::string self_check_text(const std::vector<result::Part>& parts);
inline constexpr const char* kNoMark =
    "This is a self-check and no mark. It has no key, so it cannot tell whether an answer is "
    "right. "
    "Programs are marked on other inputs too.";
std::string verdict_text(const result::RunResult& result);
std::string time_text(double seconds);
std::string launch_text(const result::Launch& launch);

}  // namespace warpmark::report
