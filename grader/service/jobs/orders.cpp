#include "service/jobs/orders.hpp"

#include <algorithm>

#include "course/grading/course.hpp"
#include "course/workers/needs.hpp"
#include "marking/result/stored.hpp"
#include "service/http/message.hpp"
#include "service/jobs/reports.hpp"
#include "service/term/work/attempts.hpp"
#include "service/term/work/drafts.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::jobs {
namespace {

using term::Job;

std::string as_lines(std::vector<std::string> sentences) {
  for (std::string& sentence : sentences) sentence = replace_all(sentence, "\n", " ");
  return join(sentences, "\n");
}

void store_marks(term::Term& term, const term::Course& course, const term::Assignment& assignment,
                 const Job& job, const gradebook::Run& run, const Outcome& outcome) {
  const auto unit = assignment.units.find(job.owner);
  if (unit == assignment.units.end()) return;
  term::Database& database = term.database();
  if (outcome.error.empty()) {
    database.run(
        "UPDATE attempts SET submission_hash = ?, doubts = ?, notes = ? WHERE id = ?",
        {outcome.submission_hash, as_lines(outcome.doubts), as_lines(outcome.notes), job.attempt});
    if (!outcome.self_check.empty())
      database.run("REPLACE INTO self_checks VALUES (?, ?)",
                   {job.attempt, term::Blob{outcome.self_check}});
  }
  result::Result result =
      outcome.error.empty() ? grading::if_possible(result::from_stored(outcome.result), run.heading)
                            : grading::not_run(run.heading, printable(outcome.error));
  for (result::Part& part : result.parts) {
    for (result::Finding& finding : part.not_run)
      finding.for_student.hides_message |= !outcome.error.empty();
  }
  gradebook::Gradebook book = term.book(assignment);
  const gradebook::Entry entry =
      term::entry_for(term, course, unit->second, *term::find_attempt(term, job.attempt));
  // The same work handed in again keeps its result, so that a measured time cannot be drawn anew.
  const std::optional<result::Result> earlier = book.result_of(run, entry);
  if (!earlier || earlier->status() == result::Status::NotRun) book.record(run, entry, result, {});
  database.run("REPLACE INTO stale VALUES (?, ?)", {assignment.scope, job.owner});
}

}  // namespace

void write_order(term::Store& store, const term::Assignment& assignment, const Job& job,
                 const fs::path& folder) {
  const std::optional<term::Attempt> attempt = term::find_attempt(store, job.attempt);
  const std::string unit = term::unit_id_for(assignment, job.owner);
  const spec::Draw draw =
      job.kind == Job::Release
          ? spec::Draw()
          : term::draw_for(store, assignment, attempt ? attempt->variant_of : unit);
  const pipeline::Options& options = assignment.options;
  const fs::path cache = store.place("cache") / assignment.name;
  const Order order{
      .kind = job.kind,
      .course_folder = store.folder(),
      .spec = options.assignment_argument,
      .spec_hash = assignment.spec->heading.spec_hash,
      .parts = options.parts,
      .quick = options.quick,
      .device = options.device,
      .scaling = options.scaling,
      .seed = job.kind == Job::Mark ? std::stoull(store.book(assignment).setting("seed")) : 0,
      .student = draw.student,
      .variant_seed = draw.seed,
      .shared_cache = cache,
      .own_cache =
          cache /
          Hash().add(unit).add(store.book(assignment).setting("generation")).finish().substr(0, 32),
      .work_folder = attempt ? term::work_folder(store, *attempt) : "",
      .wants_self_check =
          attempt && store.database().number("SELECT 1 FROM self_checks WHERE attempt = ?",
                                             {job.attempt}) == 0,
      .is_background = job.lane != Job::Interactive,
      .settings = job.settings};
  write_file(folder / kArchiveFile, attempt ? term::archive_of(store, *attempt)
                                            : term::job_file(store, job.id, "archive"));
  write_file(folder / kOrderFile, to_cbor(order));
}

uint64_t memory_for(const term::Assignment& assignment, const Job& job) {
  pipeline::Options options = assignment.options;
  options.quick = options.quick || job.kind != Job::Mark;
  const workers::Needs needs({assignment.spec->keyless, options});
  return needs.largest + 2 * needs.ordinary + kGiB / 2;
}

void store_outcome(term::Term& term, const Job& job, const gradebook::Run& run,
                   const Outcome& outcome) {
  const auto course = term.course();
  const term::Assignment* assignment = course->assignment(job.assignment);
  if (assignment && job.kind == Job::Mark)
    return store_marks(term, *course, *assignment, job, run, outcome);
  const term::Person* person = course->person(job.owner);
  if (!assignment || !person || !outcome.error.empty()) return;
  std::string report = outcome.report;
  try {
    const char* writer =
        job.kind == Job::Sweep ? term::Workspace::kSweep : term::Workspace::kUpload;
    if (!outcome.files.empty()) {
      nlohmann::json with_notes = nlohmann::json::parse(report);
      with_notes["notes"] =
          term::Workspace(term, *assignment, *person).merge(outcome.files, writer);
      report = with_notes.dump();
    }
  } catch (const http::Refusal& refusal) {
    report = report_of("nothing was added", result::Status::Failed, {refusal.what()});
  }
  term::set_job_file(term, job.id, "report", report);
  if (!outcome.self_check.empty()) term::set_job_file(term, job.id, "result", outcome.self_check);
}

}  // namespace warpmark::jobs
