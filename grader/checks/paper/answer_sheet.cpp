#include "checks/paper/answer_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "intake/candidates.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using models::Quantity;

/// So that a value exactly at the tolerance is right, whatever binary fractions make of it.
constexpr double kSlack = 1e-9;
constexpr size_t kMostUsable = 8;

bool is_rounding_of(double written, double exact, int digits) {
  if (!std::isnormal(exact)) return false;
  for (; digits <= 15; ++digits) {
    const double step = std::pow(10.0, std::floor(std::log10(std::abs(exact))) - digits + 1);
    const bool on_a_step = std::abs(written / step - std::round(written / step)) < 1e-6;
    if (on_a_step) return std::abs(written - exact) <= step * (0.5 + kSlack);
  }
  return false;
}

std::vector<const spec::Expression*> expressions_of(const spec::Question& question) {
  std::vector<const spec::Expression*> expressions{&question.key};
  for (const auto& other : question.also) {
    expressions.push_back(&other.from);
    if (other.to) expressions.push_back(&*other.to);
  }
  return expressions;
}

void branch(std::vector<spec::Bindings>& variants, const std::string& name,
            const std::vector<Quantity>& values) {
  std::vector<spec::Bindings> branched;
  for (spec::Bindings& variant : variants) {
    for (const Quantity value : values) {
      variant[name] = value;
      branched.push_back(variant);
    }
  }
  variants = std::move(branched);
}

void add_usable(Verdict& verdict, double value) {
  if (value > 0 && std::isfinite(value) && verdict.usable.size() < kMostUsable &&
      std::ranges::count(verdict.usable, value) == 0) {
    verdict.usable.push_back(value);
  }
}

std::string gist_of(const std::string& bytes) {
  std::string gist;
  const intake::Answers answers = intake::read_answers(bytes);
  for (const auto& [path, answer] : answers.values)
    gist += fmt::format("{}: {}\n", path, answer.text);
  return gist;
}

std::string question_of(const std::string& id) { return lower(id.substr(0, id.rfind('.'))); }

}  // namespace

AnswerSheet::AnswerSheet(const spec::Assignment& assignment, const intake::Submission& submission)
    : assignment_(assignment) {
  const std::string stem = fs::path(assignment.answers_file).stem();
  const std::vector<fs::path> files = intake::candidates_for(
      submission, {assignment.answers_file, stem + ".yml", stem + ".txt"}, gist_of);
  if (!files.empty()) {
    file_ = files.front();
    answers_ = intake::read_answers(submission.read(file_));
  }
  if (files.size() > 1) rivals_ = files;
  for (const spec::Part& part : assignment.parts) {
    if (part.table) data_[part.id] = read_measurements(*part.table, submission);
  }
  judge_all();
}

AnswerSheet::AnswerSheet(const spec::Assignment& assignment,
                         std::map<std::string, Measurements> data)
    : assignment_(assignment), data_(std::move(data)) {
  judge_all();
}

void AnswerSheet::judge_all() {
  for (const spec::Part& part : assignment_.parts) {
    data_.try_emplace(part.id);
    for (const spec::Question& question : part.questions) {
      verdicts_[question.id] = judge(part, question);
      dimensions_[question.id] = question.unit.dimension;
    }
  }
}

std::optional<intake::Answer> AnswerSheet::unreadable_near(const std::string& id) const {
  const std::string field = lower(id.substr(id.rfind('.') + 1));
  for (const auto& [path, line] : answers_.unreadable) {
    const bool is_inside = path == question_of(id) || path == lower(id);
    const std::string text = lower(line.text);
    if (is_inside || text.starts_with(question_of(id)) || (path.empty() && text.starts_with(field)))
      return line;
  }
  return std::nullopt;
}

std::string AnswerSheet::why(const std::string& id) const {
  return answers_.find(question_of(id) + ".why").value_or(intake::Answer{}).text;
}

spec::Bindings AnswerSheet::key_bindings(const spec::Part& part) const {
  spec::Bindings bindings = assignment_.bindings;
  for (const auto& [name, series] : data_of(part).series) bindings[name] = &series;
  for (const spec::Assumption& assumption : part.assumptions)
    bindings[assumption.name] = assumption.readings.front();
  for (const auto& [id, verdict] : verdicts_) {
    if (!verdict.usable.empty())
      bindings["$" + id] = Quantity{verdict.usable.front(), dimensions_.at(id)};
  }
  return bindings;
}

std::optional<Quantity> AnswerSheet::stated(const spec::Assumption& assumption) const {
  const auto answer = answers_.find(assumption.id);
  const auto typed =
      answer ? intake::read_value(answer->text, answers_.notation, true) : std::nullopt;
  if (!typed) return std::nullopt;
  const double value = typed->readings.front() * typed->unit.value_or(assumption.unit).scale;
  const auto found = std::ranges::find(assumption.readings, value, &Quantity::value);
  return found == assumption.readings.end() ? std::nullopt : std::optional(*found);
}

std::vector<spec::Bindings> AnswerSheet::variants(
    const spec::Part& part, const std::vector<const spec::Expression*>& expressions,
    bool any_reading) const {
  std::set<std::string> names;
  for (const spec::Expression* expression : expressions)
    names.insert(expression->names().begin(), expression->names().end());
  std::vector<spec::Bindings> all{key_bindings(part)};
  if (part.table && data_of(part).state != Measurements::Read) {
    if (std::ranges::any_of(part.table->columns, [&](const spec::Column& column) {
          return names.contains(column.name);
        }))
      return {};
  }
  for (const spec::Assumption& assumption : part.assumptions) {
    if (!names.contains(assumption.name)) continue;
    std::vector<Quantity> readings{assumption.readings.front()};
    if (const auto chosen = stated(assumption)) readings.push_back(*chosen);
    branch(all, assumption.name, any_reading ? assumption.readings : readings);
  }
  for (const std::string& name : names) {
    const auto earlier = name.starts_with('$') ? verdicts_.find(name.substr(1)) : verdicts_.end();
    if (earlier == verdicts_.end()) continue;
    std::vector<Quantity> values;
    for (const double value : earlier->second.usable)
      values.push_back({value, dimensions_.at(earlier->first)});
    branch(all, name, values);
  }
  return all;
}

std::optional<double> AnswerSheet::fitting(const Verdict& verdict, double value) const {
  for (const auto& [number, scale] : verdict.readings) {
    const bool is_close =
        std::abs(number * scale - value) <= std::abs(value) * (assignment_.tolerance + kSlack);
    if (std::isfinite(value) &&
        (is_close || is_rounding_of(number, value / scale, assignment_.least_digits)))
      return number * scale;
  }
  return std::nullopt;
}

std::optional<double> AnswerSheet::accepted(Verdict& verdict, const spec::Question& question,
                                            const spec::Bindings& bindings) const {
  const double key = question.key.evaluate(bindings).value;
  std::vector<std::pair<double, double>> ranges{{key, key}};
  for (const auto& other : question.also) {
    const double from = other.from.evaluate(bindings).value;
    ranges.emplace_back(from, other.to ? std::max(from, other.to->evaluate(bindings).value) : from);
  }
  for (double step = question.round_up_step; step > 0 && step <= question.round_up_most;
       step += question.round_up_step) {
    const double rounded = std::ceil(key / step - kSlack) * step;
    const auto is_exactly_that = [&](const auto& reading) {
      return std::abs(reading.first * reading.second - rounded) < 0.5;
    };
    if (std::ranges::any_of(verdict.readings, is_exactly_that))
      ranges.emplace_back(rounded, rounded);
  }
  for (const auto& [low, high] : ranges) {
    for (const auto& [number, scale] : verdict.readings) {
      const double nearest = std::isnan(low) ? low : std::clamp(number * scale, low, high);
      if (const auto value = fitting(verdict, nearest)) {
        verdict.value = *value;
        return nearest;
      }
    }
  }
  return std::nullopt;
}

void AnswerSheet::understand(Verdict& verdict, const spec::Question& question) const {
  const auto answer = answers_.find(question.id);
  if (const auto unreadable = unreadable_near(question.id); !answer && unreadable) {
    verdict = {.kind = Verdict::Unclear,
               .answer = *unreadable,
               .detail = "this line is not of the form `key: value`"};
  }
  if (!answer) return;
  verdict.answer = *answer;
  const auto typed = intake::read_value(answer->text, answers_.notation, question.whole);
  if (answer->contradicted) {
    verdict.detail = "it is answered twice, with different values";
  } else if (!typed && std::ranges::any_of(answer->text, is_digit)) {
    verdict.detail = "it does not start with a number";
  } else if (typed && !typed->unit && !typed->unit_text.empty()) {
    verdict.detail =
        fmt::format("'{}' is no unit; after any working, write = and the result", typed->unit_text);
  }
  if (!verdict.detail.empty() || !typed) {
    verdict.kind = verdict.detail.empty() ? Verdict::NotANumber : Verdict::Unclear;
    return;
  }
  const models::Unit unit = typed->unit.value_or(question.unit);
  if (unit.dimension != question.unit.dimension) {
    verdict.kind = Verdict::WrongDimension;
    verdict.detail = models::describe(unit.dimension);
    return;
  }
  // A bare number is in the unit of the question, or in the base unit.
  for (const double scale : {unit.scale, typed->unit ? unit.binary_scale : 1.0}) {
    for (const double number : typed->readings) verdict.readings.emplace_back(number, scale);
  }
  verdict.kind = Verdict::Wrong;
  verdict.value = verdict.readings.front().first * verdict.readings.front().second;
}

void AnswerSheet::compare(Verdict& verdict, const spec::Part& part,
                          const spec::Question& question) const {
  for (const bool any_reading : {false, true}) {
    const std::vector<spec::Bindings> all = variants(part, expressions_of(question), any_reading);
    for (const spec::Bindings& bindings : all) {
      const auto exact = accepted(verdict, question, bindings);
      if (!exact) continue;
      verdict.kind = &bindings == all.data() ? Verdict::Right : Verdict::Follows;
      add_usable(verdict, *exact);
      if (!any_reading) return;
      verdict.kind = Verdict::Unstated;
      for (const spec::Assumption& assumption : part.assumptions) {
        if (!question.key.uses(assumption.name)) continue;
        verdict.detail += fmt::format(
            "{}: {}", assumption.name,
            assumption.unit.show(models::as_quantity(bindings.at(assumption.name)).value));
      }
      return;
    }
  }
}

Verdict AnswerSheet::judge(const spec::Part& part, const spec::Question& question) const {
  Verdict verdict;
  understand(verdict, question);
  std::vector<double> keys;
  for (const spec::Bindings& bindings : variants(part, expressions_of(question), false))
    keys.push_back(question.key.evaluate(bindings).value);
  if (!keys.empty()) {
    verdict.expected = keys.back();
    add_usable(verdict, keys.front());
  }
  if (verdict.kind == Verdict::Wrong) {
    compare(verdict, part, question);
    if (keys.empty()) verdict.kind = Verdict::NoData;
    add_usable(verdict, verdict.value);
  } else {
    // With no value of its own, an earlier slip may reach through this question to a later one.
    for (const double key : keys) add_usable(verdict, key);
  }
  if (verdict.kind != Verdict::Wrong) return verdict;
  // A later value may follow from the unrounded result of a known mistake.
  for (const spec::Mistake& mistake : part.mistakes) {
    if (!mistake.gives.contains(question.id) || keys.empty()) continue;
    spec::Bindings bindings = key_bindings(part);
    bindings["key"] = Quantity{keys.back(), question.unit.dimension};
    for (const spec::Expression& expression : mistake.gives.at(question.id)) {
      const auto is_bound = [&](const std::string& name) {
        return !name.starts_with('$') || bindings.contains(name);
      };
      if (!std::ranges::all_of(expression.names(), is_bound)) continue;
      const double value = expression.evaluate(bindings).value;
      if (fitting(verdict, value)) add_usable(verdict, value);
    }
  }
  return verdict;
}

bool AnswerSheet::shows(const spec::Part& part, const spec::Question& question,
                        const spec::Expression& expression) const {
  for (spec::Bindings& bindings : variants(part, {&question.key, &expression}, false)) {
    bindings["key"] = question.key.evaluate(bindings);
    if (fitting(verdict(question), expression.evaluate(bindings).value)) return true;
  }
  return false;
}

}  // namespace warpmark::checks
