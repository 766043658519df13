#include "marking/checks/paper/model_answers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/paper/answer_sheet.hpp"

namespace warpmark::checks {
namespace {

using spec::Question;

constexpr int kDigits = 12;

/// Returns nothing if the value needs data or is not a possible answer.
AnswerTexts mistaken(const AnswerSheet& model, const spec::Part& part, const Question& question,
                     const spec::Expression& expression) {
  const std::optional<models::Value>& key = model.verdict(question).expected;
  if (!key) return {};
  spec::Bindings bindings = model.key_bindings(part);
  bindings["key"] = *key;
  std::optional<models::Value> value = key_under(question, expression, bindings);
  if (!value) return {};
  if (question.several && std::holds_alternative<models::Quantity>(*value)) {
    models::List ticked{{models::as_quantity(*value)}};
    for (const size_t option : spec::options_in(*key, question))
      ticked.items.push_back({static_cast<double>(option + 1)});
    value = ticked;
  }
  return {{question.id, question.show(*value, kDigits)}};
}

void add_mistake(const AnswerSheet& model, const spec::Part& part, const spec::Mistake& mistake,
                 std::vector<MistakenAnswers>& all) {
  size_t alternatives = 0;
  for (const auto& [id, values] : mistake.gives)
    alternatives = std::max(alternatives, values.size());
  for (size_t i = 0; i < alternatives; ++i) {
    MistakenAnswers& entry = all.emplace_back(MistakenAnswers{part.id, mistake.code});
    for (const Question& question : part.questions) {
      if (!mistake.gives.contains(question.id)) continue;
      const std::vector<spec::Expression>& values = mistake.gives.at(question.id);
      const spec::Expression& value = values[std::min(i, values.size() - 1)];
      if (entry.answers.empty()) entry.place = value.place();
      entry.answers.merge(mistaken(model, part, question, value));
    }
  }
  for (const spec::Expression& value : mistake.anywhere) {
    for (const Question& question : part.questions) {
      if (question.kind == Question::Quantity)
        all.push_back(
            {part.id, mistake.code, value.place(), mistaken(model, part, question, value)});
    }
  }
}

}  // namespace

AnswerTexts key_answers(const spec::Assignment& assignment) {
  const AnswerSheet model(assignment, std::map<std::string, Measurements>());
  AnswerTexts answers;
  for (const spec::Part& part : assignment.parts) {
    for (const Question& question : part.questions) {
      if (const auto& key = model.verdict(question).expected)
        answers[question.id] = question.show(*key, kDigits);
    }
  }
  return answers;
}

std::vector<MistakenAnswers> mistaken_answers(const spec::Assignment& assignment) {
  const AnswerSheet model(assignment, std::map<std::string, Measurements>());
  std::vector<MistakenAnswers> all;
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Mistake& mistake : part.mistakes) add_mistake(model, part, mistake, all);
  }
  std::erase_if(all, [](const MistakenAnswers& entry) { return entry.answers.empty(); });
  return all;
}

std::string answers_file_of(const AnswerTexts& answers) {
  std::string text;
  for (const auto& [id, answer] : answers) text += fmt::format("{}: {}\n", id, answer);
  return text;
}

}  // namespace warpmark::checks
