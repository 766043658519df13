#include "cli/gradescope_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "engine/marking.hpp"
#include "engine/self_check.hpp"
#include "intake/class_list.hpp"
#include "platforms/gradescope/autograder.hpp"
#include "platforms/gradescope/results.hpp"
#include "report/redaction.hpp"
#include "report/terminal.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/control_group.hpp"
#include "support/error.hpp"
#include "support/replace_file.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

using result::Status;

void copy_folder(const fs::path& from, const fs::path& to) {
  if (!fs::is_directory(from)) return;
  intake::Submission files = intake::open_folder(from);
  std::erase_if(files.files, [](const fs::path& file) { return file.extension() == ".zip"; });
  files.copy_to(to, UINT64_MAX);
}

/// Copies the spec and what it needs, and returns where the copy of the spec lies below `target`.
fs::path gather(const spec::Assignment& assignment, const std::string& argument,
                const fs::path& target) {
  fs::path spec = fs::path("specs") / assignment.name;
  copy_folder(assignment.folder, target / spec);
  copy_folder(assignment.folder / "../machines", target / "specs/machines");
  copy_folder(assignment.folder / "../toolchains", target / "specs/toolchains");
  try {
    copy_folder(assignment.material("reference"), target / "reference" / assignment.name);
  } catch (const UsageError&) {
    // Only the checks that compare with a reference solution need one, and they say so.
  }
  if (fs::is_regular_file(argument) && fs::path(argument).has_extension())
    spec /= fs::path(argument).filename();
  try {
    spec::load_assignment(target / spec);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("the spec needs files from outside its folder, ../machines and ../toolchains. "
                    "Move them there. ({})",
                    error.what()));
  }
  return spec;
}

result::Part not_run(const spec::Part& part, const std::string& why) {
  result::Part marks{part.id, part.title, part.credits};
  marks.not_run.push_back(
      {.code = "not-run", .message = "Not run: " + printable(why), .credits = part.credits});
  return marks;
}

/// results.json is whole at every moment, since the time or the memory may end at any.
class ContainerRun {
 public:
  ContainerRun(const Arguments& arguments, std::string visibility)
      : seed_(arguments.seed),
        visibility_(std::move(visibility)),
        assignment_(spec::load_assignment(arguments.assignment)),
        parts_(assignment_.chosen_parts(arguments.parts)),
        result_{assignment_.name, assignment_.title, "", true} {
    for (const spec::Part* part : parts_)
      result_.parts.push_back(not_run(*part, "the autograder's time or memory ended first."));
    save();
  }

  void run() {
    // The parts before the first program are safe by the time that it runs.
    const size_t first_program =
        std::ranges::find_if(parts_,
                             [](const spec::Part* part) { return part->program.has_value(); }) -
        parts_.begin();
    mark(0, first_program);
    mark(first_program, parts_.size());
    // Gradescope shows this to the staff alone.
    std::cout << report::to_text(result_, {});
  }

 private:
  void mark(size_t first, size_t end) {
    if (first == end) return;
    engine::Options options{{}, true, seed_, assignment_.name};
    for (size_t i = first; i < end; ++i) options.parts.push_back(parts_[i]->id);
    try {
      if (!hand_in_) hand_in_ = intake::open_hand_in("submission", scratch_.path());
      const uint64_t kills = sandbox::memory_kills();
      const result::Result marked =
          engine::mark(assignment_, intake::open_folder(hand_in_->folder), options);
      for (size_t i = first; i < end; ++i)
        result_.parts[i] =
            settled(*parts_[i], marked.parts[i - first], sandbox::memory_kills() > kills);
    } catch (const std::exception& problem) {
      for (size_t i = first; i < end; ++i) result_.parts[i] = not_run(*parts_[i], problem.what());
    }
    save();
  }

  result::Part settled(const spec::Part& part, result::Part marks, bool memory_ended) const {
    if (&part == parts_.front()) {
      for (const std::string& note : hand_in_->notes) marks.notes.push_back({"files", note});
    }
    if (marks.status() == Status::Passed) return marks;
    // A compiler or a program that the container killed looks like the student's fault.
    if (memory_ended && part.program)
      return not_run(part, "the build or the program needs more memory than this container has.");
    if (!hand_in_->doubts.empty())
      marks.reviews.push_back({"unclear-files", join(hand_in_->doubts, " ")});
    return marks;
  }

  void save() const {
    replace_file("results/results.json",
                 platforms::gradescope_results(report::for_student(result_), visibility_));
  }

  const uint64_t seed_;
  const std::string visibility_;
  const spec::Assignment assignment_;
  const std::vector<const spec::Part*> parts_;
  const ScratchDirectory scratch_;
  std::optional<intake::HandIn> hand_in_;
  result::Result result_;
};

}  // namespace

ExitStatus gradescope(const Arguments& arguments, const GradescopeArguments& own) {
  const spec::Assignment assignment = spec::load_assignment(arguments.assignment);
  engine::expect_keys(assignment);
  engine::validate(assignment, {arguments.parts});
  if (fs::is_directory(own.out))
    throw UsageError(fmt::format("{}: is a folder. Name the zip file to write.", own.out));
  const ScratchDirectory scratch;
  platforms::Autograder autograder{
      scratch.path(),
      {"source/assignment" / gather(assignment, arguments.assignment, scratch.path()), "--seed",
       std::to_string(arguments.seed), "--visibility", own.visibility},
      own.minutes};
  if (own.unconfined) autograder.arguments.emplace_back("--unconfined");
  double credits = 0;
  for (const spec::Part* part : assignment.chosen_parts(arguments.parts)) {
    autograder.arguments.push_back("--part=" + part->id);
    credits += part->credits;
  }
  platforms::write_autograder(autograder, own.out);
  std::cout << fmt::format(
      "wrote {}\n"
      "Upload it under Configure Autograder, with {:g} autograder points. It marks as --quick "
      "does.\n"
      "Try it there on a correct solution: where nothing in the container confines, programs\n"
      "are not run, and their parts stay open for `warpmark grade`.\n",
      own.out, credits);
  return kClean;
}

ExitStatus gradescope_run(const Arguments& arguments, const GradescopeArguments& own) {
  if (own.unconfined) sandbox::allow_unconfined();
  ContainerRun(arguments, own.visibility).run();
  return kClean;
}

}  // namespace warpmark::cli
