#include "marking/checks/comparison.hpp"
#include "marking/checks/values/tokens.hpp"
#include "support/text.hpp"

namespace warpmark::checks::output_kind {
namespace {

const plan::CaseFile* expected_in(const spec::Case& test_case) {
  return test_case.expected_for(spec::Case::kStandardOutput);
}

ProgramCheck make(const Setup& setup) {
  const Tokens::Style style =
      setup.node.flag("numbers_only", false) ? Tokens::NumbersOnly : Tokens::Words;
  const auto flaw_of = [style](const Trial& /*trial*/, const evidence::Run& reference) {
    const std::string lack = lack_in(reference.outcome.output, style);
    return lack.empty() ? "" : "it prints " + lack;
  };
  const auto compare = [style, rule = ToleranceRule(setup)](const Trial& trial) {
    const plan::CaseFile* file = expected_in(trial.test_case);
    const std::string saved = file ? decode_text(Bytes::of_file(file->path).view()) : "";
    return compare_texts(
        "the output", trial.run.outcome.output, file ? saved : trial.reference->outcome.output,
        style, [&](size_t count) { return rule.in(trial.arguments, count); }, trial.tolerance_used);
  };
  return comparison(setup, "wrong-output",
                    {flaw_of, compare, [](const spec::Case& each) { return !expected_in(each); }});
}

const Registration kKind(
    {.name = "output",
     .description = "The program's standard output matches the expected one or the reference's, "
                    "apart from spacing.",
     .settings = comparison_settings({{"numbers_only", spec::Shape::Flag,
                                       "If true, only the numbers are compared, and not the text "
                                       "between them. The default is false."}}),
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::output_kind
