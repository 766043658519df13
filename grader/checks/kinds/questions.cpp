#include <fmt/format.h>

#include <algorithm>

#include "checks/kinds/kinds.hpp"
#include "checks/paper/rivals.hpp"
#include "support/text.hpp"

// Values with units, against a key that follows the student's own earlier values.
namespace warpmark::checks {
namespace {

using result::Finding;
using result::Status;
using spec::Question;
using Questions = std::vector<const Question*>;

class QuestionsCheck : public Check {
 public:
  explicit QuestionsCheck(const Setup& setup)
      : part_(setup.part), answers_file_(setup.assignment.answers_file) {}

  double credits() const override {
    double credits = 0;
    for (const Question& question : part_.questions) credits += question.credits;
    return credits;
  }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    const AnswerSheet& sheet = evidence.sheet;
    const auto& rivals = sheet.rivals().empty() ? sheet.data_of(part_).rivals : sheet.rivals();
    if (!rivals.empty()) {
      std::vector<result::Item> items;
      for (const Question& question : part_.questions) items.push_back(item_for(sheet, question));
      return hold_for_rivals(rivals, items, marks);
    }
    Questions wrong;
    Questions missing;
    for (const Question& question : part_.questions) {
      const Verdict& verdict = sheet.verdict(question);
      const result::Item item = item_for(sheet, question);
      if (verdict.kind == Verdict::Wrong || verdict.kind == Verdict::Missing) {
        (verdict.kind == Verdict::Wrong ? wrong : missing).push_back(&question);
        marks.items.push_back(item);
      } else {
        record(marks, item, finding_for(sheet, question));
      }
    }
    while (!wrong.empty()) marks.findings.push_back(explain_some(sheet, wrong));
    if (!missing.empty()) marks.findings.push_back(report_missing(sheet, missing));
    std::ranges::stable_sort(marks.findings, {}, &Finding::line);
  }

  void solve(const AnswerSheet& model, std::vector<result::Solution>& solutions) const override {
    const spec::Bindings bindings = model.key_bindings(part_);
    for (const Question& question : part_.questions) {
      result::Solution& solution =
          solutions.emplace_back(result::Solution{question.id, question.title});
      if (!model.verdict(question).expected) {
        solution.steps = {question.hint};
        solution.answer = "depends on the data";
        continue;
      }
      solution.answer = question.unit.show(question.key.evaluate(bindings, &solution.steps).value);
      if (solution.steps.empty()) solution.steps = {question.hint};
    }
  }

 private:
  Status status_of(const AnswerSheet& sheet, const Verdict& verdict) const {
    if (verdict.kind == Verdict::Right || verdict.kind == Verdict::Follows) return Status::Passed;
    const bool data_is_unclear =
        verdict.kind == Verdict::NoData && sheet.data_of(part_).state == Measurements::Unclear;
    return verdict.kind == Verdict::Unstated || verdict.kind == Verdict::Unclear || data_is_unclear
               ? Status::Review
               : Status::Failed;
  }

  result::Item item_for(const AnswerSheet& sheet, const Question& question) const {
    const Verdict& verdict = sheet.verdict(question);
    const Status status = status_of(sheet, verdict);
    std::string remark =
        verdict.readings.empty() ? verdict.answer.text : question.unit.show(verdict.value, 8);
    if (verdict.kind == Verdict::Missing) remark = "no answer";
    if (verdict.kind == Verdict::Follows) remark += ", which follows from your own values";
    return {question.id,      status, status == Status::Passed ? question.credits : 0,
            question.credits, remark, sheet.why(question.id)};
  }

  Finding finding_for(const AnswerSheet& sheet, const Question& question) const {
    const Verdict& verdict = sheet.verdict(question);
    Finding finding{"wrong-value",
                    fmt::format("{} is not right.", question.id),
                    sheet.file(),
                    verdict.answer.line,
                    verdict.expected ? question.unit.show(*verdict.expected) : "",
                    verdict.answer.text,
                    question.hint,
                    question.credits};
    finding.items = {question.id};
    const auto describe = [&](std::string code, const std::string& message, std::string hint) {
      finding.code = std::move(code);
      finding.message = fmt::format("{} {}.", question.id, message);
      finding.hint = std::move(hint);
    };
    const std::string example = fmt::format("Write one number and its unit, such as {}.",
                                            trim("12.5 " + question.unit.name));
    if (verdict.kind == Verdict::NotANumber)
      describe("not-a-number", "is not a finite number", example);
    if (verdict.kind == Verdict::Unclear)
      describe("unclear-answer", "could not be understood: " + verdict.detail, example);
    if (verdict.kind == Verdict::WrongDimension) {
      describe("wrong-dimension",
               fmt::format("is {}, but {} is asked for", verdict.detail,
                           models::describe(question.unit.dimension)),
               question.hint);
    }
    if (verdict.kind == Verdict::Unstated) {
      describe("unstated-reading", "fits an assumption that you did not state",
               fmt::format("If you meant it, add the line `{}` to that question.", verdict.detail));
    }
    if (verdict.kind == Verdict::NoData)
      describe("no-data", "has to come from your data, which could not be read",
               "Hand in the data file.");
    if (verdict.kind == Verdict::Wrong && part_.table &&
        std::ranges::any_of(part_.table->columns, [&](const spec::Column& column) {
          return question.key.uses(column.name);
        })) {
      describe("at-odds-with-data", fmt::format("is not what {} shows", sheet.data_of(part_).file),
               question.hint);
    }
    return finding;
  }

  /// The wrong answers that the mistake accounts for. None if it would have changed an answer
  /// that is something else: single values collide, whole sets rarely do.
  Questions explained_by(const spec::Mistake& mistake, const AnswerSheet& sheet,
                         const Questions& wrong) const {
    Questions explained;
    for (const Question& question : part_.questions) {
      const auto shown = [&](const spec::Expression& value) {
        return sheet.shows(part_, question, value);
      };
      const bool is_open = std::ranges::count(wrong, &question) > 0;
      if (is_open && std::ranges::any_of(mistake.anywhere, shown)) explained.push_back(&question);
      const auto values = mistake.gives.find(question.id);
      if (values == mistake.gives.end() || sheet.verdict(question).readings.empty()) continue;
      if (!std::ranges::any_of(values->second, shown)) return {};
      if (is_open) explained.push_back(&question);
    }
    return explained;
  }

  /// Takes the answers with the most far-reaching common cause out of `wrong`.
  Finding explain_some(const AnswerSheet& sheet, Questions& wrong) const {
    Questions best;
    std::vector<const spec::Mistake*> causes;
    for (const spec::Mistake& mistake : part_.mistakes) {
      const Questions explained = explained_by(mistake, sheet, wrong);
      if (explained.size() > best.size()) {
        best = explained;
        causes.clear();
      }
      if (!best.empty() && explained == best) causes.push_back(&mistake);
    }
    if (best.empty()) best.push_back(wrong.front());
    std::erase_if(wrong,
                  [&](const Question* question) { return std::ranges::count(best, question) > 0; });
    Finding finding = finding_for(sheet, *best.front());
    if (causes.empty()) return finding;

    std::vector<std::string> ids{best.front()->id};
    for (size_t i = 1; i < best.size(); ++i) {
      const Finding next = finding_for(sheet, *best[i]);
      ids.push_back(best[i]->id);
      finding.expected.append("; ").append(next.expected);
      finding.observed.append("; ").append(next.observed);
      finding.credits += next.credits;
    }
    std::vector<std::string> sayings;
    for (const spec::Mistake* cause : causes) {
      if (std::ranges::count(sayings, cause->says) == 0) sayings.push_back(cause->says);
    }
    finding.items = ids;
    finding.code = causes.front()->code;
    finding.message = fmt::format("{}: {}", join(ids, ", "), join(sayings, " Or else: "));
    return finding;
  }

  Finding report_missing(const AnswerSheet& sheet, const Questions& missing) const {
    Finding finding{.code = "missing-answer", .file = sheet.file()};
    std::vector<std::string> ids;
    for (const Question* question : missing) {
      ids.push_back(question->id);
      finding.credits += question->credits;
    }
    finding.items = ids;
    finding.message = fmt::format("No answer to {}.", join(ids, ", "));
    finding.hint = missing.front()->hint;
    if (sheet.file().empty()) {
      finding.code = "missing-file";
      finding.file = answers_file_;
      finding.message = fmt::format("There is no {}.", answers_file_);
      finding.hint = "`warpmark init` writes one to fill in.";
    }
    return finding;
  }

  const spec::Part& part_;
  std::string answers_file_;
};

}  // namespace

std::unique_ptr<Check> make_questions(const Setup& setup) {
  return std::make_unique<QuestionsCheck>(setup);
}

}  // namespace warpmark::checks
