#include "checks/paper/given_answers.hpp"

#include "intake/lists.hpp"
#include "support/text.hpp"

namespace warpmark::checks {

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

std::string label_of_id(const std::string& id) { return id.substr(0, id.find('.')); }

GivenAnswers given_in(const intake::Answers& answers, const intake::Form& form) {
  GivenAnswers given;
  for (const std::string& id : form.ids) {
    for (const std::string& path : {id, label_of_id(id) + ".why"}) {
      const auto answer = answers.find(path);
      if (answer && !intake::is_placeholder(answer->text))
        given[path] = join(split_words(answer->text), " ");
    }
  }
  return given;
}

}  // namespace warpmark::checks
