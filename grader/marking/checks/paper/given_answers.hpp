#pragma once

#include <map>
#include <string>

#include "marking/spec/assignment.hpp"
#include "submission/answers/answers.hpp"

namespace warpmark::checks {

/// What the reader of answers is told about the assignment's questions.
submission::Form form_of(const spec::Assignment& assignment);

/// "1a" for "1a.single".
std::string label_of_id(const std::string& id);

/// By id, the answers and reasons that a file gives to the form, without placeholders.
using GivenAnswers = std::map<std::string, std::string>;
GivenAnswers given_in(const submission::Answers& answers, const submission::Form& form);

}  // namespace warpmark::checks
