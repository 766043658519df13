// Gives every student of a course a marked hand-in for each assignment whose name starts with
// "sheet". The answers are marked once here, since a job for each would take an hour.
// usage: fill_course DIR ANSWERS_FILE
#include <fmt/format.h>

#include "course/grading/hashes.hpp"
#include "course/platforms/zip_writer.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/result/stored.hpp"
#include "service/jobs/orders.hpp"
#include "service/term/marks/standings.hpp"
#include "service/term/work/attempts.hpp"
#include "support/text.hpp"

namespace {

using namespace warpmark;

/// Every third student has an answer of their own that a marker must read, and many have slips.
std::string answers_of(std::string text, int number) {
  if (number % 3 == 0) text = replace_all(text, "3.320", fmt::format("about 3 or {}", number + 4));
  if (number % 4 == 0) text = replace_all(text, "13.981 ms", "6.99 ms");
  if (number % 5 == 0) text = replace_all(text, "480 kB", fmt::format("{} MB", number));
  return text + fmt::format("# {}\n", number);
}

void fill(term::Term& term, const std::string& right) {
  const auto course = term.course();
  const pipeline::Options& options = course->assignment("sheet1")->options;
  const spec::Assignment spec = spec::load_assignment(options.assignment_argument);
  const ScratchDirectory scratch;
  int number = 0;
  for (const auto& [id, person] : course->people) {
    if (person.is_staff()) continue;
    const std::string answers = answers_of(right, ++number);
    platforms::ZipWriter zip(scratch.path() / "work.zip");
    zip.add("answers.yaml", answers);
    zip.finish();
    jobs::Outcome outcome;
    for (const term::Assignment& assignment : course->assignments) {
      if (!assignment.name.starts_with("sheet")) continue;
      const term::Attempt attempt =
          hand_in(term, assignment, person, read_file(scratch.path() / "work.zip"), term::now());
      if (outcome.result.empty()) {
        const fs::path folder = work_folder(term, attempt);
        write_file(folder / "answers.yaml", answers);
        outcome.result =
            result::to_stored(pipeline::mark(spec, submission::open_folder(folder), options));
        outcome.submission_hash = grading::submission_hash(folder);
      }
      const term::Job job{.kind = term::Job::Mark,
                          .assignment = assignment.name,
                          .owner = id,
                          .attempt = attempt.id};
      jobs::store_outcome(term, job, wanted_run(term, assignment), outcome);
    }
    term.database().run("DELETE FROM jobs");
  }
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  term::Term term(argv[1]);
  term.database().transaction([&] { fill(term, read_file(argv[2])); });
  const auto start = std::chrono::steady_clock::now();
  catch_up(term);
  fmt::print("{:.1f}\n",
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
} catch (...) {
  return 1;
}
