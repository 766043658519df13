#include "authoring/paper_claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "marking/checks/paper/model_answers.hpp"
#include "marking/checks/registry.hpp"
#include "marking/pipeline/materials.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::authoring {
namespace {

using checks::AnswerTexts;

constexpr const char* kTrialSecret = "only-for-validation";

/// Reports a fault once, with the first variant that shows it.
class FaultList {
 public:
  void add(const std::string& fault, const std::string& detail, const std::string& variant) {
    Seen& seen = faults_.try_emplace(fault, Seen{detail, variant}).first->second;
    seen.variants.insert(variant);
  }

  Claim claim(const std::string& title) const {
    Claim claim{title};
    for (const auto& [fault, seen] : faults_) {
      std::string& text = claim.problems.emplace_back(trim(fault + " " + seen.detail));
      if (!seen.first.empty()) text += fmt::format(" That is with {}", seen.first);
      if (seen.variants.size() > 1)
        text += fmt::format(", and on {}", counted(seen.variants.size() - 1, "other variant"));
      if (!seen.first.empty()) text += ".";
    }
    return claim;
  }

 private:
  struct Seen {
    std::string detail;
    std::string first;
    std::set<std::string> variants;
  };
  std::map<std::string, Seen> faults_;
};

/// A choice has few options, so any wrong rule picks the right one on some variants.
bool is_on_varying_choices(const spec::Part& part, const AnswerTexts& answers) {
  return std::ranges::all_of(part.questions, [&](const spec::Question& question) {
    return !answers.contains(question.id) ||
           (question.kind == spec::Question::Choice && question.varies);
  });
}

class PaperTrial {
 public:
  explicit PaperTrial(const pipeline::Options& options) : options_(options) {}

  void try_variant(const spec::Assignment& assignment) {
    variant_ = values_of(assignment);
    if (!tried_.insert(variant_).second) return;
    try {
      for (const char* kind : {"exercises", "student_template"})
        pipeline::filled_in(assignment, kind);
    } catch (const UsageError& error) {
      handouts.add(error.what(), "", variant_);
    }
    const AnswerTexts key = checks::key_answers(assignment);
    const std::vector<const spec::Part*> parts = assignment.chosen_parts(options_.parts);
    for (const spec::Part* part : parts) {
      if (!part->questions.empty()) try_key(assignment, *part, key);
    }
    for (const checks::MistakenAnswers& mistake : checks::mistaken_answers(assignment)) {
      if (std::ranges::count(parts, mistake.part, &spec::Part::id) > 0)
        try_mistake(assignment, mistake, key);
    }
  }

  size_t count() const { return tried_.size(); }

  FaultList handouts;
  FaultList keys;
  FaultList mistakes;

 private:
  static std::string values_of(const spec::Assignment& assignment) {
    std::vector<std::string> values;
    for (const spec::Variant& variant : assignment.variants) {
      const models::Value& value = assignment.bindings.at(variant.name);
      values.push_back(fmt::format("{} = {}", variant.name, models::to_string(value, 10)));
    }
    return join(values, "; ");
  }

  /// The answers go through a file and the real check, as a student's do.
  std::set<std::string> accepted(const spec::Assignment& assignment, const spec::Part& part,
                                 const AnswerTexts& answers) const {
    stop_if_interrupted();
    write_file(scratch_.path() / assignment.answers_file, checks::answers_file_of(answers));
    const submission::Submission submission{scratch_.path(), {assignment.answers_file}};
    const checks::AnswerSheet sheet(assignment, submission);
    result::Part marks;
    checks::make_questions({assignment, part, part.place})
        ->judge({assignment, part, submission, sheet}, marks);
    std::set<std::string> ids;
    for (const result::Item& item : marks.items) {
      if (item.status == result::Status::Passed) ids.insert(item.id);
    }
    return ids;
  }

  void try_key(const spec::Assignment& assignment, const spec::Part& part, const AnswerTexts& key) {
    const std::set<std::string> right = accepted(assignment, part, key);
    for (const spec::Question& question : part.questions) {
      if (!key.contains(question.id) || right.contains(question.id)) continue;
      const spec::Node& place = question.key.place();
      keys.add(fmt::format("{}:{}: the key of {} is not accepted as an answer.", place.file(),
                           place.line(), question.id),
               fmt::format("It is {}.", key.at(question.id)), variant_);
    }
  }

  void try_mistake(const spec::Assignment& assignment, const checks::MistakenAnswers& mistake,
                   const AnswerTexts& key) {
    if (is_on_varying_choices(*assignment.part(mistake.part), mistake.answers)) return;
    AnswerTexts answers = mistake.answers;
    answers.insert(key.begin(), key.end());
    const std::set<std::string> right =
        accepted(assignment, *assignment.part(mistake.part), answers);
    std::vector<std::string> values;
    for (const auto& [id, text] : mistake.answers) {
      if (right.contains(id)) values.push_back(fmt::format("{} for {}", text, id));
    }
    if (values.size() < mistake.answers.size()) return;
    mistakes.add(
        fmt::format("{}:{}: the mistake {} earns full credits.", mistake.place.file(),
                    mistake.place.line(), mistake.code),
        fmt::format("It gives {}; choose values that tell it from the key.", join(values, " and ")),
        variant_);
  }

  const pipeline::Options& options_;
  const ScratchDirectory scratch_;
  std::string variant_;
  std::set<std::string> tried_;
};

}  // namespace

std::vector<Claim> try_on_paper(const pipeline::Options& options, unsigned variants) {
  PaperTrial trial(options);
  const spec::Assignment usual = spec::load_assignment(options.assignment_argument);
  trial.try_variant(usual);
  for (unsigned i = 1; i <= variants && !usual.variants.empty(); ++i) {
    options.progress(fmt::format("variant {} of {}", i, variants));
    const spec::Student student{fmt::format("student{}", i), kTrialSecret};
    try {
      trial.try_variant(spec::load_assignment(options.assignment_argument, student));
    } catch (const UsageError& error) {
      trial.keys.add(error.what(), "",
                     fmt::format("--student {} --secret {}", student.id, student.secret));
    }
  }
  const std::string where =
      usual.variants.empty() ? "" : fmt::format(" on {}", counted(trial.count(), "variant"));
  return {trial.handouts.claim("The handout and the template fill in" + where),
          trial.keys.claim("The key is accepted" + where),
          trial.mistakes.claim("No known mistake is taken for a right answer" + where)};
}

}  // namespace warpmark::authoring
