#pragma once

#include <map>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"

/// These functions generate answers from the spec, as a student would type them, to test the spec.
namespace warpmark::checks {

using AnswerTexts = std::map<std::string, std::string>;

/// Omits the questions that have no key, or whose key depends on a student's data.
AnswerTexts key_answers(const spec::Assignment& assignment);

struct MistakenAnswers {
  std::string part;
  std::string code;
  spec::Node place;
  /// The answers include those where the mistake happens to give the key.
  AnswerTexts answers;
};

/// Returns one entry for each value that a mistake lists, and with `anywhere` for each question.
std::vector<MistakenAnswers> mistaken_answers(const spec::Assignment& assignment);

std::string answers_file_of(const AnswerTexts& answers);

}  // namespace warpmark::checks
