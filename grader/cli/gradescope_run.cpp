#include <algorithm>
#include <iostream>
#include <span>

#include "authoring/release.hpp"
#include "cli/gradescope_commands.hpp"
#include "cli/student.hpp"
#include "course/grading/variants.hpp"
#include "course/intake/roster.hpp"
#include "course/platforms/gradescope/results.hpp"
#include "course/platforms/gradescope/submitters.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/self_check.hpp"
#include "marking/report/student_view.hpp"
#include "marking/report/terminal.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/control_group.hpp"
#include "support/replace_file.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

using result::Status;

result::Part not_run(const result::Part& part, const std::string& why) {
  result::Part marks{part.id, part.title, part.max_score};
  marks.not_run.push_back(
      {.code = "not-run", .message = "Not run: " + printable(why), .credits = part.max_score});
  return marks;
}

result::Result unfinished(const spec::Assignment& assignment,
                          const std::vector<std::string>& parts) {
  result::Result result{assignment.name, assignment.title, "", true};
  for (const spec::Part* part : assignment.chosen_parts(parts)) {
    result.parts.push_back(not_run({part->id, part->title, part->credits},
                                   "the autograder's time or memory ended first."));
  }
  return result;
}

/// The variant is chosen as `grade` chooses it in Gradescope's export.
spec::Student student_of(intake::HandIn hand_in, const Arguments& arguments,
                         const std::string& roster) {
  const std::string secret = secret_of(arguments);
  if (secret.empty()) return {};
  hand_in.members = platforms::gradescope_submitters("submission_metadata.json");
  if (hand_in.members.empty()) return {};
  intake::ClassList list{intake::Platform::Gradescope, {hand_in}};
  // Gradescope may omit a student's id. The roster then finds it by the e-mail address.
  for (intake::Person& member : list.hand_ins.front().members) {
    if (member.id == member.email) member.id.clear();
  }
  if (!roster.empty()) intake::apply_roster(intake::read_roster(roster), list);
  intake::HandIn& known = list.hand_ins.front();
  std::vector<std::string> ids;
  for (const intake::Person& member : known.members)
    ids.push_back(member.id.empty() ? member.email : member.id);
  std::ranges::sort(ids);
  known.id = join(ids, "+");
  return {grading::variant_of(known, arguments.assignment, secret).student, secret};
}

/// Keeps results.json valid at all times, since the container may run out of time or memory.
class ContainerRun {
 public:
  ContainerRun(const Arguments& arguments, const GradescopeArguments& own)
      : own_(own),
        seed_(std::stoull(read_file(own.seed_file))),
        hand_in_(intake::open_hand_in("submission", scratch_.path())),
        assignment_(spec::load_assignment(arguments.assignment,
                                          student_of(hand_in_, arguments, own.roster))),
        marks_(unfinished(assignment_, arguments.parts)) {
    if (own.visibility.starts_with("after_"))
      pipeline::make_self_check(self_check_.emplace(marks_));
    save();
  }

  void run() {
    // The parts before the first program are saved before any student code runs.
    const auto has_program = [&](const result::Part& part) {
      return assignment_.part(part.id)->program.has_value();
    };
    const size_t first_program =
        std::ranges::find_if(marks_.parts, has_program) - marks_.parts.begin();
    const pipeline::Options options{
        .quick = true,
        .seed = seed_,
        .assignment_argument = assignment_.name,
        .scaling = own_.no_scaling ? pipeline::Scaling::LeftOut : pipeline::Scaling::Required};
    mark(assignment_, options, std::span(marks_.parts).first(first_program));
    if (self_check_) check_against_release(first_program);
    mark(assignment_, options, std::span(marks_.parts).subspan(first_program));
    // Gradescope shows standard output to the staff alone.
    std::cout << report::to_text(marks_, {});
  }

 private:
  /// The self-check uses a release and seed 0, so it reveals no more than a release does.
  void check_against_release(size_t first_program) {
    const std::span parts(self_check_->parts);
    try {
      const fs::path folder = scratch_.path() / "specs/release";
      const pipeline::Options options{.quick = true, .assignment_argument = assignment_.name};
      authoring::Release(false, options).write(assignment_, folder);
      const spec::Assignment release = spec::load_assignment(folder);
      mark(release, options, parts.first(first_program));
      mark(release, options, parts.subspan(first_program));
    } catch (const std::exception& problem) {
      std::cout << "There is no self-check: " << problem.what() << '\n';
      for (result::Part& part : parts) part = not_run(part, "this assignment has no self-check.");
      save();
    }
  }

  void mark(const spec::Assignment& assignment, pipeline::Options options,
            std::span<result::Part> parts) {
    if (parts.empty()) return;
    for (const result::Part& part : parts) options.parts.push_back(part.id);
    try {
      const uint64_t kills = sandbox::memory_kills();
      const result::Result marked =
          pipeline::mark(assignment, submission::open_folder(hand_in_.folder), options);
      for (size_t i = 0; i < parts.size(); ++i)
        parts[i] = settled(marked.parts[i], sandbox::memory_kills() > kills);
    } catch (const std::exception& problem) {
      for (result::Part& part : parts) part = not_run(part, problem.what());
    }
    save();
  }

  result::Part settled(result::Part part, bool memory_ended) const {
    if (part.id == marks_.parts.front().id) {
      for (const std::string& note : hand_in_.notes) part.notes.push_back({"files", note});
    }
    if (part.status() == Status::Passed) return part;
    // A compiler or a program that the container killed looks like the student's fault.
    if (memory_ended && assignment_.part(part.id)->program)
      return not_run(part, "the build or the program needs more memory than this container has.");
    if (!hand_in_.doubts.empty())
      part.reviews.push_back({"unclear-files", join(hand_in_.doubts, " ")});
    return part;
  }

  void save() const {
    const auto self_check =
        self_check_ ? std::optional(report::for_student(*self_check_)) : std::nullopt;
    replace_file(
        "results/results.json",
        platforms::gradescope_results(report::for_student(marks_), self_check, own_.visibility));
  }

  const GradescopeArguments& own_;
  const uint64_t seed_;
  const ScratchDirectory scratch_;
  const intake::HandIn hand_in_;
  const spec::Assignment assignment_;
  result::Result marks_;
  std::optional<result::Result> self_check_;
};

}  // namespace

ExitStatus gradescope_run(const Arguments& arguments, const GradescopeArguments& own) {
  if (own.unconfined) sandbox::allow_unconfined();
  ContainerRun(arguments, own).run();
  return kClean;
}

}  // namespace warpmark::cli
