#include "checks/paper/answers_file.hpp"

#include <fmt/format.h>

#include "intake/candidates.hpp"
#include "intake/lists.hpp"

namespace warpmark::checks {
namespace {

intake::Form form_of(const spec::Assignment& assignment) {
  intake::Form form;
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Question& question : part.questions) {
      form.ids.push_back(question.id);
      if (question.kind != spec::Question::Quantity) form.blocks.push_back(question.id);
    }
    for (const spec::Assumption& assumption : part.assumptions) form.ids.push_back(assumption.id);
    for (const spec::Node& check : part.checks) {
      if (check.find("id")) form.ids.push_back(check["id"].text());
    }
  }
  return form;
}

std::string gist_of(const intake::Answers& answers) {
  std::string gist;
  for (const auto& [path, answer] : answers.values)
    if (!intake::is_placeholder(answer.text)) gist += fmt::format("{}: {}\n", path, answer.text);
  return gist;
}

}  // namespace

AnswersFile find_answers(const spec::Assignment& assignment, const intake::Submission& submission) {
  const std::string stem = fs::path(assignment.answers_file).stem();
  const intake::Form form = form_of(assignment);
  const std::vector<fs::path> files = intake::candidates_for(
      submission, {assignment.answers_file, stem + ".yml", stem + ".txt"},
      [&](const std::string& bytes) { return gist_of(intake::read_answers(bytes, form)); });
  if (files.empty()) return {};
  return {files.front(), intake::read_answers(submission.read(files.front()), form),
          files.size() > 1 ? FileDoubt(several_candidates(files)) : std::nullopt};
}

}  // namespace warpmark::checks
