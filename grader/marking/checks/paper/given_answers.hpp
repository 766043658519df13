#pragma once

#include <map>
#include <string>

#include "marking/spec/assignment.hpp"
#include "submission/answers/answers.hpp"

namespace warpmark::checks {

submission::Form form_of(const spec::Assignment& assignment);

/// Returns "1a" for "1a.single".
std::string label_of_id(const std::string& id);

/// GivenAnswers maps ids to a file's answers and `why` texts, without placeholders.
using GivenAnswers = std::map<std::string, std::string>;
GivenAnswers given_in(const submission::Answers& answers, const submission::Form& form);

}  // namespace warpmark::checks
