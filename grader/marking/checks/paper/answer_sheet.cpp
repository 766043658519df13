#include "marking/checks/paper/answer_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "marking/checks/paper/answers_file.hpp"
#include "marking/checks/paper/data_file.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using models::Quantity;

constexpr double kRoundingSlack = 1e-9;
constexpr size_t kMostUsable = 8;

std::vector<const spec::Expression*> expressions_of(const spec::Question& question) {
  std::vector<const spec::Expression*> expressions{&question.key};
  for (const auto& other : question.also) {
    expressions.push_back(&other.from);
    if (other.to) expressions.push_back(&*other.to);
  }
  return expressions;
}

void branch(std::vector<spec::Bindings>& variants, const std::string& name,
            const std::vector<models::Value>& values) {
  std::vector<spec::Bindings> branched;
  for (spec::Bindings& variant : variants) {
    for (const models::Value& value : values) {
      variant[name] = value;
      branched.push_back(variant);
    }
  }
  variants = std::move(branched);
}

/// A later key may divide by the value, so a zero is usable only where the key could be zero.
void add_own_value(Verdict& verdict, const spec::Question& question, double value) {
  const bool may_be_zero =
      question.exact || (verdict.expected && models::as_quantity(*verdict.expected).value <= 0);
  if (std::isfinite(value) && (value > 0 || may_be_zero))
    verdict.add_usable(Quantity{value, question.unit.dimension});
}

double number_under(const spec::Expression& expression, const spec::Bindings& bindings) {
  const auto value = expression.value_if_any(bindings);
  return value ? models::as_quantity(*value).value : std::nan("");
}

/// Returns the relative error that a right answer with this many digits can have.
double leeway_of(const Verdict& verdict, const spec::Assignment& assignment) {
  if (verdict.readings.empty() || !std::isnormal(verdict.readings.front().first))
    return assignment.tolerance;
  const double number = std::abs(verdict.readings.front().first);
  double step = std::pow(10.0, std::floor(std::log10(number)) + 1 - assignment.least_digits);
  while (step > number * 1e-9 && std::abs(std::remainder(number, step)) > step * 1e-6) step /= 10;
  return std::max(assignment.tolerance, step / 2 / number);
}

std::string question_of(const std::string& id) { return lower(id.substr(0, id.rfind('.'))); }

}  // namespace

void Verdict::add_usable(const models::Value& value) {
  const auto is_same = [text = to_string(value, 17)](const models::Value& other) {
    return to_string(other, 17) == text;
  };
  if (usable.size() < kMostUsable && std::ranges::none_of(usable, is_same)) usable.push_back(value);
}

std::optional<models::Value> key_under(const spec::Question& question,
                                       const spec::Expression& expression,
                                       const spec::Bindings& bindings) {
  std::optional<models::Value> value = expression.value_if_any(bindings);
  try {
    if (value) question.expect_fit(*value);
  } catch (const models::ModelError&) {
    return std::nullopt;
  }
  return value;
}

AnswerSheet::AnswerSheet(const spec::Assignment& assignment, submission::Answers answers)
    : assignment_(assignment), file_(assignment.answers_file), answers_(std::move(answers)) {
  judge_all();
}

AnswerSheet::AnswerSheet(const spec::Assignment& assignment,
                         const submission::Submission& submission)
    : assignment_(assignment) {
  AnswersFile found = find_answers(assignment, submission);
  file_ = std::move(found.name);
  file_doubt_ = std::move(found.doubt);
  answers_ = std::move(found.answers);
  for (const spec::Part& part : assignment.parts) {
    if (part.table) data_[part.id] = find_data(assignment, part, submission);
  }
  judge_all();
  if (!is_for_another_variant()) return;
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Question& question : part.questions) {
      Verdict::Kind& kind = verdicts_.at(question.id).kind;
      if (kind == Verdict::Wrong && question.varies && !question.withheld)
        kind = Verdict::OtherVariant;
    }
  }
}

AnswerSheet::AnswerSheet(const spec::Assignment& assignment,
                         std::map<std::string, Measurements> data)
    : assignment_(assignment), data_(std::move(data)) {
  judge_all();
}

double AnswerSheet::judge_all(submission::Convention convention) {
  convention_ = convention;
  verdicts_.clear();
  double credits = 0;
  for (const spec::Part& part : assignment_.parts) {
    data_.try_emplace(part.id);
    for (const spec::Question& question : part.questions) {
      const Verdict& verdict = verdicts_[question.id] = judge(part, question);
      credits += question.credits * verdict.share;
    }
  }
  return credits;
}

AnswerSheet::VariantFit AnswerSheet::variant_fit() const {
  int answers = 0;
  double credits = 0;
  double right = 0;
  for (const spec::Part& part : assignment_.parts) {
    for (const spec::Question& question : part.questions) {
      if (!question.varies || question.withheld || !verdict(question).is_read()) continue;
      ++answers;
      credits += question.credits;
      if (verdict(question).kind == Verdict::Right) right += question.credits;
    }
  }
  return {answers, credits > 0 ? right / credits : 0};
}

bool AnswerSheet::is_for_another_variant() const {
  if (!answers_.variant.text.empty())
    return !assignment_.variant_tag.empty() && answers_.variant.text != assignment_.variant_tag;
  const VariantFit fit = variant_fit();
  return !assignment_.student.empty() && fit.answers >= 2 && fit.share <= 0.5;
}

std::optional<submission::Answer> AnswerSheet::unreadable_near(const std::string& id) const {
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
  return answers_.find(question_of(id) + ".why").value_or(submission::Answer{}).text;
}

spec::Bindings AnswerSheet::key_bindings(const spec::Part& part) const {
  spec::Bindings bindings = assignment_.bindings;
  for (const auto& [name, series] : data_of(part).series) bindings[name] = &series;
  for (const spec::Assumption& assumption : part.assumptions)
    bindings[assumption.name] = assumption.readings.front();
  for (const auto& [id, verdict] : verdicts_) {
    if (!verdict.usable.empty()) bindings["$" + id] = verdict.usable.front();
  }
  return bindings;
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
    std::vector<models::Value> readings{assumption.readings.front()};
    if (const auto chosen = stated(assumption)) readings.emplace_back(*chosen);
    if (any_reading) readings.assign(assumption.readings.begin(), assumption.readings.end());
    branch(all, assumption.name, readings);
  }
  for (const std::string& name : names) {
    const auto earlier = name.starts_with('$') ? verdicts_.find(name.substr(1)) : verdicts_.end();
    if (earlier != verdicts_.end()) branch(all, name, earlier->second.usable);
  }
  return all;
}

std::optional<double> AnswerSheet::fitting(const Verdict& verdict, const spec::Question& question,
                                           double value) const {
  for (const auto& [number, scale] : verdict.readings) {
    if (counts_as(number, scale, value, assignment_, question.exact)) return number * scale;
  }
  return std::nullopt;
}

std::optional<double> AnswerSheet::accepted(Verdict& verdict, const spec::Question& question,
                                            const spec::Bindings& bindings) const {
  const double key = number_under(question.key, bindings);
  std::vector<std::pair<double, double>> ranges{{key, key}};
  for (const auto& other : question.also) {
    const double from = number_under(other.from, bindings);
    ranges.emplace_back(from, other.to ? std::max(from, number_under(*other.to, bindings)) : from);
  }
  for (double step = question.round_up_step; step > 0 && step <= question.round_up_most;
       step += question.round_up_step) {
    const double rounded = std::ceil(key / step - kRoundingSlack) * step;
    const auto is_exactly_that = [&](const auto& reading) {
      return std::abs(reading.first * reading.second - rounded) < 0.5;
    };
    if (std::ranges::any_of(verdict.readings, is_exactly_that))
      ranges.emplace_back(rounded, rounded);
  }
  for (const auto& [low, high] : ranges) {
    for (const auto& [number, scale] : verdict.readings) {
      const double nearest = std::isnan(low) ? low : std::clamp(number * scale, low, high);
      if (const auto value = fitting(verdict, question, nearest)) {
        verdict.taken = Quantity{*value, question.unit.dimension};
        return nearest;
      }
    }
  }
  return std::nullopt;
}

void AnswerSheet::compare(Verdict& verdict, const spec::Part& part,
                          const spec::Question& question) const {
  for (const bool any_reading : {false, true}) {
    const std::vector<spec::Bindings> all = variants(part, expressions_of(question), any_reading);
    for (const spec::Bindings& bindings : all) {
      const auto exact = accepted(verdict, question, bindings);
      if (!exact) continue;
      verdict.kind = &bindings == all.data() ? Verdict::Right : Verdict::Follows;
      verdict.share = 1;
      add_own_value(verdict, question, *exact);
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

void AnswerSheet::doubt_wrong_quantity(Verdict& verdict, const spec::Part& part,
                                       const spec::Question& question) const {
  Verdict other{.kind = Verdict::Wrong, .readings = verdict.others};
  if (!other.readings.empty()) compare(other, part, question);
  verdict.detail = other.kind == Verdict::Wrong ? verdict.doubt_if_wrong
                                                : "it is not clear which number is the result";
  if (verdict.detail.empty()) return;
  verdict.kind = Verdict::Unclear;
  verdict.readings.clear();
}

void AnswerSheet::judge_quantity(Verdict& verdict, const spec::Part& part,
                                 const spec::Question& question) const {
  std::vector<models::Value> keys;
  for (const spec::Bindings& bindings : variants(part, expressions_of(question), false)) {
    if (const auto key = key_under(question, question.key, bindings)) keys.push_back(*key);
  }
  if (!keys.empty()) {
    verdict.expected = keys.back();
    verdict.add_usable(keys.front());
  }
  if (verdict.kind == Verdict::Wrong) {
    compare(verdict, part, question);
    if (keys.empty()) verdict.kind = Verdict::NoData;
    add_own_value(verdict, question, models::as_quantity(*verdict.taken).value);
    if (verdict.kind == Verdict::Wrong) doubt_wrong_quantity(verdict, part, question);
  } else {
    // An unread answer passes on every key, so an earlier slip can carry through to a later one.
    for (const models::Value& key : keys) verdict.add_usable(key);
  }
  // A marker may accept any of the values, so later answers may follow from each of them.
  if (verdict.kind == Verdict::Unclear) {
    for (const auto& [number, scale] : verdict.others)
      add_own_value(verdict, question, number * scale);
  }
  if (verdict.kind != Verdict::Wrong) return;
  // A later value may follow from the unrounded result of a known mistake.
  for (const spec::Mistake& mistake : part.mistakes) {
    if (!mistake.gives.contains(question.id)) continue;
    spec::Bindings bindings = key_bindings(part);
    bindings["key"] = keys.back();
    for (const spec::Expression& expression : mistake.gives.at(question.id)) {
      const double value = number_under(expression, bindings);
      if (fitting(verdict, question, value)) add_own_value(verdict, question, value);
    }
  }
}

void AnswerSheet::judge_withheld(Verdict& verdict, const spec::Part& part,
                                 const spec::Question& question) const {
  if (verdict.kind != Verdict::Wrong) return;
  verdict.kind = Verdict::Withheld;
  if (verdict.entries) {
    const Comparison form = check_form(*verdict.entries, question, assignment_);
    verdict.taken = form.taken;
    verdict.detail = form.doubt.empty() ? form.fault : form.doubt;
    if (!verdict.detail.empty())
      verdict.kind = form.doubt.empty() ? Verdict::Wrong : Verdict::Unclear;
    return;
  }
  for (const auto& [number, scale] : verdict.readings)
    add_own_value(verdict, question, number * scale);
  if (!question.follows) return;
  for (const spec::Bindings& bindings : variants(part, {&*question.follows}, false)) {
    const auto value = key_under(question, *question.follows, bindings);
    if (!value) continue;
    if (!verdict.expected) verdict.expected = value;
    const double follows = models::as_quantity(*value).value;
    if (fitting(verdict, question, follows)) return;
    // Each earlier answer may be off by its own tolerance, so those errors are added up.
    double leeway = leeway_of(verdict, assignment_) * std::abs(follows);
    for (const std::string& name : question.follows->names()) {
      if (!name.starts_with('$') || !std::holds_alternative<Quantity>(bindings.at(name))) continue;
      spec::Bindings moved = bindings;
      std::get<Quantity>(moved.at(name)).value /=
          1 - leeway_of(verdicts_.at(name.substr(1)), assignment_);
      leeway += std::abs(number_under(*question.follows, moved) - follows);
    }
    const auto is_near = [&](const auto& reading) {
      return std::abs(reading.first * reading.second - follows) <= leeway;
    };
    if (!question.exact && std::ranges::any_of(verdict.readings, is_near)) return;
  }
  if (verdict.expected) verdict.kind = Verdict::Inconsistent;
}

Verdict AnswerSheet::judge(const spec::Part& part, const spec::Question& question) const {
  Verdict verdict;
  understand(verdict, question);
  if (question.withheld) {
    judge_withheld(verdict, part, question);
    return verdict;
  }
  question.kind == spec::Question::Quantity ? judge_quantity(verdict, part, question)
                                            : judge_entries(verdict, part, question);
  return verdict;
}

bool AnswerSheet::shows(const spec::Part& part, const spec::Question& question,
                        const Verdict& verdict, const spec::Expression& expression) const {
  for (spec::Bindings& bindings : variants(part, {&question.key, &expression}, false)) {
    const auto key = key_under(question, question.key, bindings);
    if (!key) continue;
    bindings["key"] = *key;
    const auto value = key_under(question, expression, bindings);
    if (value && (verdict.entries
                      ? entries_show(*verdict.entries, question, *key, *value)
                      : fitting(verdict, question, models::as_quantity(*value).value).has_value()))
      return true;
  }
  return false;
}

}  // namespace warpmark::checks
