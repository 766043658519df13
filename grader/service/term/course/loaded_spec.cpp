#include "course/grading/course.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/self_check.hpp"
#include "service/term/course/course_file.hpp"

namespace warpmark::term {
namespace {

/// An assumption becomes a question, so that the form can tell how it was understood.
void withhold_keys(spec::Part& part) {
  for (const spec::Assumption& assumption : std::exchange(part.assumptions, {}))
    part.questions.push_back(
        {.id = assumption.id, .title = "What you assume, if anything", .unit = assumption.unit});
  for (spec::Question& question : part.questions) {
    question.withheld = true;
    question.key = {};
    question.also.clear();
    question.next_row.reset();
    question.hint.clear();
    question.round_up_step = question.round_up_most = 0;
    question.varies = question.is_relation = false;
  }
  part.mistakes.clear();
}

}  // namespace

std::shared_ptr<const LoadedSpec> load_spec(const pipeline::Options& options) {
  const auto loaded =
      std::make_shared<LoadedSpec>(LoadedSpec{spec::load_assignment(options.assignment_argument)});
  spec::Assignment& assignment = loaded->keyless;
  pipeline::expect_keys(assignment);
  pipeline::validate(assignment, options);
  loaded->files = {assignment.place.file()};
  for (const spec::Part& part : assignment.parts) {
    if (std::ranges::count(loaded->files, fs::path(part.place.file())) == 0)
      loaded->files.emplace_back(part.place.file());
  }
  loaded->stamp = stamp_of(loaded->files);
  loaded->heading = grading::heading_of(assignment, options);
  loaded->has_variants = !assignment.variants.empty();
  for (spec::Part& part : assignment.parts) {
    for (const spec::Question& question : part.questions)
      loaded->notes[part.id + "/" + question.id] = {question.title, question.hint};
    for (const spec::Node& check : part.checks) {
      if (check.find("id"))
        loaded->notes[part.id + "/" + check["id"].text()] = {check.text_or("title", ""),
                                                             check.text_or("hint", "")};
    }
    withhold_keys(part);
  }
  assignment.variants.clear();
  assignment.variant_tag.clear();
  return loaded;
}

}  // namespace warpmark::term
