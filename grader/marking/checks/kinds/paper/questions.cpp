#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "marking/checks/paper/file_doubt.hpp"
#include "marking/checks/registry.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using result::Finding;
using result::Status;
using spec::Question;
using Questions = std::vector<const Question*>;

/// Partial credit is rounded down to hundredths.
double earned(const Question& question, const Verdict& verdict) {
  if (verdict.kind == Verdict::Right || verdict.kind == Verdict::Follows) return question.credits;
  if (verdict.kind != Verdict::Wrong) return 0;
  return std::floor(question.credits * verdict.share * 100 + 1e-6) / 100;
}

std::string how_to_write(const Question& question) {
  if (question.kind == Question::Quantity) {
    if (question.unit.name.empty()) return "Write one number, such as 12.5.";
    return fmt::format("Write one number and its unit, such as 12.5 {}.", question.unit.name);
  }
  if (question.kind == Question::Sequence) return "Write only the numbers, with commas between.";
  if (question.kind == Question::Table) return "Write one row a line, such as `- 3, 1, 4`.";
  std::vector<std::string> labels;
  labels.reserve(question.options.size());
  for (const Question::Option& option : question.options) labels.push_back(option.label);
  return fmt::format("Write {} of these, and nothing else: {}.",
                     question.several ? "`none` or any" : "one", join(labels, ", "));
}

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
    const FileDoubt& doubt = sheet.file_doubt() ? sheet.file_doubt() : sheet.data_of(part_).doubt;
    if (doubt) {
      std::vector<result::Item> items;
      for (const Question& question : part_.questions) items.push_back(item_for(sheet, question));
      return hold_for_doubt(*doubt, items, marks);
    }
    Questions wrong;
    Questions missing;
    Questions foreign;
    Questions withheld;
    const std::map<Verdict::Kind, Questions*> groups{{Verdict::Wrong, &wrong},
                                                     {Verdict::Missing, &missing},
                                                     {Verdict::OtherVariant, &foreign},
                                                     {Verdict::Withheld, &withheld}};
    for (const Question& question : part_.questions) {
      const Verdict& verdict = sheet.verdict(question);
      const result::Item item = item_for(sheet, question);
      const auto together =
          groups.find(verdict.kind == Verdict::Inconsistent ? Verdict::Withheld : verdict.kind);
      if (together != groups.end()) {
        together->second->push_back(&question);
        marks.items.push_back(item);
      } else {
        record(marks, item, finding_for(sheet, question));
      }
      if (verdict.kind == Verdict::Inconsistent) {
        marks.notes.push_back(finding_for(sheet, question));
        marks.notes.back().credits = 0;
      }
    }
    if (!foreign.empty()) marks.reviews.push_back(report_other_variant(sheet, foreign));
    if (!withheld.empty()) marks.reviews.push_back(report_withheld(sheet, withheld));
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
        solution.answer = question.withheld ? "withheld" : "depends on the data";
        continue;
      }
      const models::Value key = question.key.value(bindings, &solution.steps);
      solution.answer = question.show(key);
      if (solution.steps.empty() && !question.hint.empty()) solution.steps = {question.hint};
      if (question.kind != Question::Choice) continue;
      for (const size_t place : spec::options_in(key, question)) {
        const auto& [label, text] = question.options[place];
        solution.steps.push_back(fmt::format("{}: {}", label, text));
      }
    }
  }

 private:
  Status status_of(const AnswerSheet& sheet, const Verdict& verdict) const {
    if (verdict.kind == Verdict::Right || verdict.kind == Verdict::Follows) return Status::Passed;
    const bool data_is_unclear =
        verdict.kind == Verdict::NoData && sheet.data_of(part_).state == Measurements::Unclear;
    constexpr std::array kOpen{Verdict::Unstated, Verdict::Unclear, Verdict::OtherVariant,
                               Verdict::Withheld, Verdict::Inconsistent};
    return std::ranges::count(kOpen, verdict.kind) > 0 || data_is_unclear ? Status::Review
                                                                          : Status::Failed;
  }

  result::Item item_for(const AnswerSheet& sheet, const Question& question) const {
    const Verdict& verdict = sheet.verdict(question);
    const Status status = status_of(sheet, verdict);
    std::string remark = verdict.taken && verdict.kind != Verdict::Unclear
                             ? question.show(*verdict.taken, 8)
                             : replace_all(verdict.answer.text, "\n", " / ");
    if (verdict.kind == Verdict::Missing) remark = "no answer";
    if (verdict.kind == Verdict::Follows) remark += ", which follows from your own values";
    return {question.id,      status, earned(question, verdict),
            question.credits, remark, sheet.why(question.id)};
  }

  Finding finding_for(const AnswerSheet& sheet, const Question& question) const {
    const Verdict& verdict = sheet.verdict(question);
    Finding finding{"wrong-value",
                    fmt::format("{} is not right{}{}.", question.id,
                                verdict.detail.empty() ? "" : ": ", verdict.detail),
                    sheet.file(),
                    verdict.answer.line,
                    verdict.expected ? question.show(*verdict.expected) : "",
                    verdict.entries && verdict.taken && verdict.kind != Verdict::Unclear
                        ? question.show(*verdict.taken)
                        : replace_all(verdict.answer.text, "\n", " / "),
                    question.hint,
                    question.credits - earned(question, verdict)};
    finding.items = {question.id};
    const auto describe = [&](std::string code, const std::string& message, std::string hint) {
      finding.code = std::move(code);
      finding.message = fmt::format("{} {}.", question.id, message);
      finding.hint = std::move(hint);
    };
    const std::string example = how_to_write(question);
    if (verdict.kind == Verdict::Inconsistent)
      describe("inconsistent", "does not follow from your earlier answers", question.hint);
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

  /// Returns the wrong answers that the mistake explains, or none if any answer contradicts it.
  /// Single values can match by chance, but whole sets rarely do.
  Questions explained_by(const spec::Mistake& mistake, const AnswerSheet& sheet,
                         const Questions& wrong) const {
    Questions explained;
    for (const Question& question : part_.questions) {
      const auto shown = [&](const spec::Expression& value) {
        return sheet.shows(part_, question, value);
      };
      const bool is_open = std::ranges::count(wrong, &question) > 0;
      if (is_open && question.kind == Question::Quantity &&
          std::ranges::any_of(mistake.anywhere, shown))
        explained.push_back(&question);
      const auto values = mistake.gives.find(question.id);
      if (values == mistake.gives.end() || !sheet.verdict(question).is_read()) continue;
      if (!std::ranges::any_of(values->second, shown)) return {};
      if (is_open) explained.push_back(&question);
    }
    return explained;
  }

  /// Removes from `wrong` the largest group of answers that one mistake explains, and reports it.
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

  static Finding on_all(const AnswerSheet& sheet, const Questions& questions, const char* code) {
    Finding finding{.code = code, .file = sheet.file()};
    for (const Question* question : questions) {
      finding.items.push_back(question->id);
      finding.credits += question->credits;
    }
    return finding;
  }

  static Finding report_other_variant(const AnswerSheet& sheet, const Questions& questions) {
    Finding finding = on_all(sheet, questions, "other-variant");
    finding.line = sheet.answers().variant.line;
    finding.message = fmt::format(
        "{}: {}.", join(finding.items, ", "),
        sheet.answers().variant.text.empty()
            ? "the file has no line `variant:` and fits this variant badly, so the id or the "
              "secret may be wrong"
            : "the file was written for other numbers than those that it was marked with");
    finding.hint = "Mark it with the --student and the secret that its handout was made with.";
    return finding;
  }

  static Finding report_withheld(const AnswerSheet& sheet, const Questions& questions) {
    Finding finding = on_all(sheet, questions, "marked-later");
    finding.message =
        fmt::format("{}: readable, and marked once you hand in. There is no key here.",
                    join(finding.items, ", "));
    return finding;
  }

  Finding report_missing(const AnswerSheet& sheet, const Questions& missing) const {
    Finding finding = on_all(sheet, missing, "missing-answer");
    finding.message = fmt::format("No answer to {}.", join(finding.items, ", "));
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
