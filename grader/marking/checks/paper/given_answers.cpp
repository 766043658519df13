#include "marking/checks/paper/given_answers.hpp"

#include "marking/spec/loading.hpp"
#include "submission/answers/lists.hpp"
#include "support/text.hpp"

namespace warpmark::checks {

submission::Form form_of(const spec::Assignment& assignment) {
  submission::Form form;
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Question& question : part.questions) {
      form.ids.push_back(question.id);
      if (question.kind != spec::Question::Quantity) form.blocks.push_back(question.id);
    }
    for (const spec::Assumption& assumption : part.assumptions) form.ids.push_back(assumption.id);
    for (const spec::Node& check : part.checks) {
      if (check.find("id") && !spec::judges_runs(check)) form.ids.push_back(check["id"].text());
    }
  }
  return form;
}

std::string label_of_id(const std::string& id) { return id.substr(0, id.find('.')); }

GivenAnswers given_in(const submission::Answers& answers, const submission::Form& form) {
  GivenAnswers given;
  for (const std::string& id : form.ids) {
    for (const std::string& path : {id, label_of_id(id) + ".why"}) {
      const auto answer = answers.find(path);
      if (answer && !submission::is_placeholder(answer->text))
        given[path] = join(split_words(answer->text), " ");
    }
  }
  return given;
}

}  // namespace warpmark::checks
