#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "marking/checks/paper/answer_sheet.hpp"
#include "submission/answers/choices.hpp"
#include "submission/answers/results.hpp"

namespace warpmark::checks {
namespace {

submission::Notation notation_of(const spec::Assignment& assignment,
                                 const submission::Answers& answers) {
  submission::Notation notation;
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Question& question : part.questions) {
      const auto answer = answers.find(question.id);
      if (!answer || question.kind == spec::Question::Choice) continue;
      if (question.kind == spec::Question::Quantity && !question.whole) {
        notation.learn(answer->text);
        continue;
      }
      // In lists and counts a comma may be a separator, which says nothing about decimals.
      submission::Notation own;
      own.learn(answer->text);
      notation.grouping_comma |= question.whole && own.grouping_comma;
      notation.open_comma |= !question.whole && own.open_comma;
      notation.open_point |= !question.whole && own.open_point;
    }
  }
  return notation;
}

/// A bare number is in the unit of the question, or in the base unit.
Verdict::Readings readings_of(const std::vector<submission::Amount>& amounts,
                              const models::Unit& asked) {
  Verdict::Readings readings;
  for (const auto& [number, unit] : amounts) {
    readings.emplace_back(number, unit.value_or(asked).scale);
    readings.emplace_back(number, unit ? unit->binary_scale : 1.0);
  }
  return readings;
}

}  // namespace

void AnswerSheet::judge_all() {
  const submission::Notation notation = notation_of(assignment_, answers_);
  const std::vector<submission::Convention> conventions = notation.conventions();
  double most = judge_all(conventions.front());
  if (conventions.size() == 1) return;
  const std::map<std::string, Verdict> likeliest = verdicts_;
  submission::Convention best = conventions.front();
  for (size_t i = 1; i < conventions.size(); ++i) {
    if (const double credits = judge_all(conventions[i]); credits > most)
      std::tie(most, best) = std::pair(credits, conventions[i]);
  }
  judge_all(best);
  if (best.comma_groups || !conventions.front().comma_groups) return;
  // In a file with decimal points, "2,016" may be a typo or an error by a factor of 1000.
  for (auto& [id, verdict] : verdicts_) {
    if (verdict.share == likeliest.at(id).share) continue;
    verdict.kind = Verdict::Unclear;
    verdict.detail = "the file has decimal points, and it is not clear what its commas are";
  }
}

std::optional<models::Quantity> AnswerSheet::stated(const spec::Assumption& assumption) const {
  const auto answer = answers_.find(assumption.id);
  if (!answer) return std::nullopt;
  const submission::TypedResult typed =
      submission::read_result(answer->text, {assumption.unit, true});
  if (typed.readings.empty() || !typed.doubt.empty()) return std::nullopt;
  const auto& [number, unit] = typed.readings.front();
  const auto found = std::ranges::find(
      assumption.readings, number * unit.value_or(assumption.unit).scale, &models::Quantity::value);
  return found == assumption.readings.end() ? std::nullopt : std::optional(*found);
}

void AnswerSheet::understand(Verdict& verdict, const spec::Question& question) const {
  const auto answer = answers_.find(question.id);
  if (answers_.is_too_large) {
    verdict.detail =
        fmt::format("the file is larger than {} MiB", submission::kMostAnswersBytes >> 20);
  } else if (answer) {
    verdict.answer = *answer;
    if (answer->contradicted) verdict.detail = "it is answered twice, with different values";
  } else if (const auto unreadable = unreadable_near(question.id)) {
    verdict.answer = *unreadable;
    verdict.detail = "this line is not of the form `key: value`";
  }
  if (answer && verdict.detail.empty()) {
    question.kind == spec::Question::Quantity ? understand_quantity(verdict, question)
                                              : understand_entries(verdict, question);
  }
  if (!verdict.detail.empty() && verdict.kind == Verdict::Missing) verdict.kind = Verdict::Unclear;
}

void AnswerSheet::understand_quantity(Verdict& verdict, const spec::Question& question) const {
  const submission::TypedResult typed = submission::read_result(
      verdict.answer.text, {question.unit, question.whole, convention_,
                            question.id.substr(question.id.rfind('.') + 1), question.title});
  const Verdict::Readings readings = readings_of(typed.readings, question.unit);
  verdict.others = readings_of(typed.others, question.unit);
  verdict.detail = typed.doubt;
  if (!typed.doubt.empty()) {
    verdict.others.insert(verdict.others.begin(), readings.begin(), readings.end());
    return;
  }
  if (readings.empty()) {
    verdict.kind = Verdict::NotANumber;
    return;
  }
  const models::Dimension dimension = typed.readings.front().unit.value_or(question.unit).dimension;
  if (dimension != question.unit.dimension) {
    verdict.kind = Verdict::WrongDimension;
    verdict.detail = models::describe(dimension);
    return;
  }
  verdict.kind = Verdict::Wrong;
  verdict.readings = readings;
  verdict.taken = models::Quantity{readings.front().first * readings.front().second, dimension};
  if (typed.is_tentative) verdict.doubt_if_wrong = "only a part of it could be read as a result";
}

void AnswerSheet::understand_entries(Verdict& verdict, const spec::Question& question) const {
  const std::string& text = verdict.answer.text;
  const auto is_option = [&](const spec::Question::Option& option) {
    return text == option.label || text == option.text;
  };
  if (submission::is_placeholder(text) && std::ranges::none_of(question.options, is_option)) return;
  if (question.kind == spec::Question::Choice) {
    std::vector<submission::Option> options;
    options.reserve(question.options.size());
    for (const auto& [label, words] : question.options) options.push_back({label, words});
    submission::TypedChoice choice = submission::read_choice(text, options, question.several);
    verdict.detail = choice.doubt;
    if (choice.doubt.empty()) verdict.entries = Entries{std::move(choice.ticked)};
    if (!choice.passed_over.empty())
      verdict.doubt_if_wrong = fmt::format("it is not clear what '{}' means", choice.passed_over);
  } else if (auto lists =
                 submission::read_list(text, {question.unit, convention_, question.binary > 0,
                                              question.any_order, question.rows});
             !lists.empty()) {
    verdict.entries = Entries{{}, std::move(lists)};
  } else {
    verdict.detail = "it holds no numbers";
  }
  if (verdict.entries) verdict.kind = Verdict::Wrong;
}

}  // namespace warpmark::checks
