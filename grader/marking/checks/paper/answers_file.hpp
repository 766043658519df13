#pragma once

#include <string>

#include "marking/checks/paper/file_doubt.hpp"
#include "marking/spec/assignment.hpp"
#include "submission/answers/answers.hpp"
#include "submission/submission.hpp"

namespace warpmark::checks {

struct AnswersFile {
  /// The name is empty if the submission has no such file.
  std::string name;
  submission::Answers answers;
  FileDoubt doubt;
};

AnswersFile find_answers(const spec::Assignment& assignment,
                         const submission::Submission& submission);

}  // namespace warpmark::checks
