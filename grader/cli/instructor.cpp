#include "cli/instructor.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <iostream>

#include "cli/console.hpp"
#include "cli/progress_bar.hpp"
#include "cli/student.hpp"
#include "cli/unconfined.hpp"
#include "course/grading/course.hpp"
#include "course/grading/grade.hpp"
#include "course/grading/membership.hpp"
#include "course/grading/sheets.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

using gradebook::Gradebook;

/// The wait for the gradebook's lock outlasts another marker's command, but not a `grade`.
constexpr int kLockWaitSeconds = 30;
constexpr size_t kMostMovesShown = 30;

Gradebook open_gradebook(const ClassArguments& course) {
  const fs::path folder = course.out;
  if (!fs::is_regular_file(folder / Gradebook::kFile)) {
    throw UsageError(fmt::format("{}: holds no {}. Name the folder that `grade` had as --out.",
                                 folder.string(), Gradebook::kFile));
  }
  Gradebook book(folder, kLockWaitSeconds, course.assignment);
  if (fs::exists(folder / "course.yaml") && book.setting("run_key").empty())
    throw UsageError(
        fmt::format("{}: is a served course. `review`, `override` and `history` take --assignment "
                    "NAME there, and its pages do the rest.",
                    folder.string()));
  grading::take_over_exports(book);
  return book;
}

/// Indents every line, so that a student's text cannot pass for warpmark's.
void print(size_t indent, const std::string& text) {
  for (const std::string& line : split(printable(text, 1 << 16), '\n'))
    std::cout << std::string(indent, ' ') << line << '\n';
}

std::string label(const std::string& id, const std::string& name) {
  if (name.empty() || id.empty() || name == id) return id.empty() ? name : id;
  return fmt::format("{} ({})", id, name);
}

void print_moves(const std::vector<grading::Move>& moves) {
  if (moves.empty()) return;
  print(0, counted(moves.size(), "mark has moved", "marks have moved") + " (changes.csv):");
  for (size_t i = 0; i < std::min(moves.size(), kMostMovesShown); ++i) {
    const grading::Move& move = moves[i];
    print(2, fmt::format("{}: {} -> {}{}", label(move.id, move.name), move.before, move.after,
                         move.causes.empty() ? "" : fmt::format("  [{}]", move.causes)));
  }
  if (moves.size() > kMostMovesShown)
    print(2, fmt::format("and {} more", moves.size() - kMostMovesShown));
}

ExitStatus tell(const grading::Publication& told, const std::string& out) {
  print_moves(told.moves);
  if (!told.missing.empty())
    print(0, fmt::format("{} on the roster handed nothing in:", told.missing.size()));
  for (const result::Person& person : told.missing) print(2, label(person.id, person.name));
  for (const std::string& remark : told.remarks) print(0, "note: " + remark);
  print(0, fmt::format("{} with a mark, {} for review, {} not run.", told.decided, told.for_review,
                       told.not_run));
  print(0, fmt::format("In {}: {}, results/, feedback/, {}/", out, join(told.files, ", "),
                       grading::kSimilarityFolder));
  if (told.for_review + told.not_run == 0) return kClean;
  print(0, "See what is open with: warpmark review " + shell_word(out));
  return kUndecided;
}

void print_question(const grading::Question& question) {
  const gradebook::Target& target = question.target;
  const bool has_credits = target.kind < gradebook::Target::Penalty;
  print(0, fmt::format("{}{}: {}", target.name(),
                       has_credits ? fmt::format(" (out of {})", question.most.text()) : "",
                       counted(question.cases.size(), "submission")));
  for (const grading::Question::Case& open : question.cases) {
    print(2, label(open.id, open.name));
    print(4, open.matter);
    if (!open.answer.empty()) print(4, "> " + replace_all(open.answer, "\n", "\n> "));
    if (!open.so_far.empty()) print(4, "certain so far: " + open.so_far);
    print(4, open.place);
  }
  std::cout << '\n';
}

std::string login_name() {
  const passwd* user = getpwuid(getuid());
  return user ? user->pw_name : fmt::format("user {}", getuid());
}

}  // namespace

ExitStatus grade(const Arguments& arguments, const ClassArguments& course) {
  prepare_to_grade(arguments, course.unconfined, !course.slurm);
  grading::Graded graded;
  {
    ProgressLine progress;
    grading::Request request{
        .options = {arguments.parts, arguments.quick, 0, arguments.assignment,
                    [&](const std::string& step) { progress.show(step); }, device_of(arguments)},
        .download = arguments.path,
        .out = course.out,
        .seed = course.seed,
        .roster = course.roster,
        .policy = course.policy,
        .fresh = course.fresh,
        .force = course.force,
        .secret = secret_of(arguments)};
    request.options.scaling =
        course.no_scaling ? pipeline::Scaling::LeftOut : pipeline::Scaling::Required;
    request.mark = [&](workers::Batch& batch) {
      ProgressBar bar;
      batch.progress = [&](const workers::Progress& state) { bar.show(state); };
      if (!course.slurm) return workers::mark_here(batch, course.jobs);
      workers::mark_on_cluster(batch, request.out / grading::kClusterFolder, course.site);
    };
    graded = grading::grade(request);
  }
  print(0, fmt::format("{} ({}): {} marked, {} rescored, {} unchanged.",
                       counted(graded.marked + graded.rescored + graded.unchanged, "submission"),
                       graded.platform, graded.marked, graded.rescored, graded.unchanged));
  if (graded.left_out_cases)
    print(0, "The cases that need gigabytes were left out because of --quick.");
  if (graded.rescored > 0 && graded.publication.moves.empty()) print(0, "No mark has moved.");
  return tell(graded.publication, course.out);
}

ExitStatus review(const ClassArguments& course) {
  Gradebook book = open_gradebook(course);
  const std::vector<grading::Question> queue =
      grading::review_queue(book, course.decision.question);
  const std::string out =
      shell_word(course.out) +
      (course.assignment.empty() ? "" : " --assignment " + shell_word(course.assignment));
  if (queue.empty()) {
    print(0, "Nothing is waiting for a marker.");
    return kClean;
  }
  if (course.sheet.empty()) {
    for (const grading::Question& question : queue) print_question(question);
    print(0, fmt::format("Decide with: warpmark override {} STUDENT QUESTION CREDITS --why TEXT",
                         out));
  } else if (fs::exists(course.sheet)) {
    throw UsageError(fmt::format("{}: exists, and may hold a marker's work. Choose another name.",
                                 course.sheet));
  } else {
    write_file(course.sheet, "");
    close_to_others(course.sheet);
    write_file(course.sheet, grading::to_csv(queue));
    print(0, fmt::format("Fill in `credits` and `why`, and then: warpmark override {} --sheet {}",
                         out, shell_word(course.sheet)));
  }
  return kUndecided;
}

ExitStatus override_mark(const ClassArguments& course) {
  const grading::Decision& given = course.decision;
  if (course.sheet.empty() ? given.credits.empty() : !given.student.empty())
    throw UsageError("give either STUDENT, QUESTION and CREDITS, or --sheet FILE.");
  const std::vector<grading::Decision> decisions =
      course.sheet.empty() ? std::vector{given} : grading::read_decisions(course.sheet, given.why);
  Gradebook book = open_gradebook(course);
  const size_t count = grading::decide(grading::Course(book), decisions,
                                       course.marker.empty() ? login_name() : course.marker);
  print(0, counted(count, "decision") + " recorded.");
  if (course.assignment.empty()) tell(grading::publish(book), course.out);
  return kClean;
}

ExitStatus remove_students(const ClassArguments& course) {
  Gradebook book = open_gradebook(course);
  const std::string ids = join(grading::set_removed(book, course.students, !course.undo), ", ");
  print(0, course.undo ? fmt::format("Back in the class: {}.", ids)
                       : fmt::format("Out of the class: {}. The gradebook keeps their results and "
                                     "overrides, and --undo puts them back.",
                                     ids));
  tell(grading::publish(book), course.out);
  return kClean;
}

ExitStatus history(const ClassArguments& course) {
  Gradebook book = open_gradebook(course);
  auto logs = book.overrides();
  if (const std::string& who = course.decision.student; !who.empty()) {
    const std::string id = logs.contains(who) ? who : grading::Course(book).entry_of(who).id;
    std::erase_if(logs, [&](const auto& log) { return log.first != id; });
  }
  if (logs.empty()) print(0, "There is no override.");
  for (const auto& [id, log] : logs) {
    print(0, id);
    for (const gradebook::Override& entry : log) {
      std::string value = "withdrawn";
      if (entry.credits) {
        value = entry.target.kind == gradebook::Target::Files
                    ? "accepted"
                    : fmt::format("{} of {}", entry.credits->text(), entry.out_of.text());
      }
      print(2, fmt::format("{}  {}  {}: {}", entry.when, entry.who, entry.target.name(), value));
      print(4, entry.why);
    }
  }
  return kClean;
}

ExitStatus export_marks(const ClassArguments& course) {
  Gradebook book = open_gradebook(course);
  if (course.policy) {
    const gradebook::KeptFile policy = grading::kept_policy(*course.policy);
    grading::expect_fit(policy, book.roster(), book.run());
    book.set_policy(policy);
  }
  return tell(grading::publish(book, true), course.out);
}

}  // namespace warpmark::cli
