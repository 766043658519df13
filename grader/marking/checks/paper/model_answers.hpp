#pragma once

#include <map>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"

/// Answers as a student would type them, made from the spec, for testing it.
namespace warpmark::checks {

/// By question.
using AnswerTexts = std::map<std::string, std::string>;

/// Without the questions that have no key, or whose key depends on a student's data.
AnswerTexts key_answers(const spec::Assignment& assignment);

struct MistakenAnswers {
  std::string part;
  std::string code;
  spec::Node place;
  /// All that the mistake gives, also where that happens to be the key.
  AnswerTexts answers;
};

/// One for each value that a mistake lists, and with `anywhere`, for each question.
std::vector<MistakenAnswers> mistaken_answers(const spec::Assignment& assignment);

std::string answers_file_of(const AnswerTexts& answers);

}  // namespace warpmark::checks
