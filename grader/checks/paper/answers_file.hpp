#pragma once

#include <string>

#include "checks/paper/file_doubt.hpp"
#include "intake/answers.hpp"
#include "intake/submission.hpp"
#include "spec/assignment.hpp"

namespace warpmark::checks {

struct AnswersFile {
  /// The name is empty if the submission has no such file.
  std::string name;
  intake::Answers answers;
  FileDoubt doubt;
};

AnswersFile find_answers(const spec::Assignment& assignment, const intake::Submission& submission);

}  // namespace warpmark::checks
