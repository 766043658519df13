#pragma once

#include <string>
#include <utility>
#include <vector>

#include "marking/result/result.hpp"

/// Phrases that every kind of report shares.
namespace warpmark::report {

/// "scale.cu:7", "answers.yaml", or nothing.
std::string place_of(const result::Finding& finding);
/// The finding's places, each with the text of its line.
std::vector<std::pair<std::string, std::string>> places_of(const result::Finding& finding);
/// Those of expected, observed and hint that the finding has, with their names.
std::vector<std::pair<std::string, std::string>> evidence_of(const result::Finding& finding);
/// The same for its commands.
std::vector<std::pair<std::string, std::string>> commands_of(const result::Finding& finding);
/// A note's message, and the finding that it follows from.
std::string note_text(const result::Finding& note);
/// "22 / 30", or "22 / 30 (4 undecided)"
std::string score_text(double score, double max_score, double pending);
/// In place of a self-check's score: "nothing to mend", "2 to mend" or "not run".
std::string self_check_text(const std::vector<result::Part>& parts);
inline constexpr const char* kNoMark =
    "This is a self-check and no mark. It has no key and no reference solution, so it cannot tell "
    "whether an answer or a result is right.";
/// "no finding", "2 findings" or "not run"
std::string verdict_text(const result::RunResult& result);
/// "13.9 ms"
std::string time_text(double seconds);
/// "scan<<<8, (16, 16)>>>"
std::string launch_text(const result::Launch& launch);

}  // namespace warpmark::report
