#include "marking/report/json.hpp"
#include "marking/report/terminal.hpp"
#include "marking/result/stored.hpp"
#include "service/identity/jwt.hpp"
#include "service/jobs/dispatcher.hpp"
#include "service/site/api/hand_ins.hpp"
#include "service/site/handlers.hpp"
#include "service/term/work/drafts.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

using term::Job;

constexpr size_t kMostSettingsBytes = 8 << 10;
constexpr const char* kFailedJob =
    "The server could not finish this, which is no fault of your work. Try again, and tell the "
    "course's staff if it goes on.";

Response queued(Visit& visit, const std::string& kind, std::string_view archive,
                const json& settings = json::object()) {
  term::expect_archive(archive);
  const Job job{.kind = kind,
                .assignment = visit.assignment->name,
                .owner = visit.person->id,
                .settings = settings.dump()};
  return json_reply({{"id", term::enqueue(visit.term, job, archive)}}, 202);
}

Job own_job(const Visit& visit) {
  const std::optional<Job> job = term::find_job(visit.term, number_in(visit.argument));
  if (!job || job->lane != Job::Interactive || job->owner != visit.person->id) throw not_found();
  return *job;
}

}  // namespace

Response post_check(Visit& visit) { return queued(visit, Job::Check, visit.request->body.view()); }

Response post_upload(Visit& visit) {
  if (!visit.request->query.contains("submission"))
    return queued(visit, Job::Unpack, visit.request->body.view());
  return queued(
      visit, Job::Unpack,
      term::archive_of(visit.term, visible_attempt(visit, number_in(visit.query("submission")))));
}

Response post_job(Visit& visit) {
  using identity::text_in;
  if (visit.request->body.view().size() > kMostSettingsBytes)
    throw Refusal(413, "The arguments are too long. Shorten them.");
  const json body = visit.json_body();
  const std::string kind = text_in(body, "kind");
  const std::string part = text_in(body, "part");
  const auto& parts = visit.assignment->spec->heading.parts;
  if (!is_one_of(kind, "check|run|sweep"))
    throw Refusal(400, "A job's `kind` is check, run or sweep.");
  if (std::ranges::count(parts, part, &result::ClassResult::PartHeading::id) == 0 &&
      (!part.empty() || (kind == Job::Run && text_in(body, "file").empty())))
    throw Refusal(400, "The assignment has no such part. Load the page again.");
  const json settings{{"part", part},
                      {"file", text_in(body, "file")},
                      {"case", text_in(body, "case")},
                      {"arguments", identity::texts_in(body, "arguments")}};
  return queued(visit, kind, term::Workspace(visit.term, *visit.assignment, *visit.person).zip(),
                settings);
}

Response get_check(Visit& visit) {
  const Job job = own_job(visit);
  if (job.kind != Job::Check) throw not_found();
  const std::string stored = term::job_file(visit.term, job.id, "result");
  json reply{{"state", job.is_over() ? "done" : job.state}, {"result", nullptr}};
  if (!stored.empty()) {
    const result::Result checked = result::from_stored(stored);
    reply["result"] = json::parse(report::to_json(checked));
    reply["text"] = report::to_text(checked, {});
  }
  if (job.state == "queued") reply["place"] = term::place_in_queue(visit.term, job);
  if (job.is_over() && stored.empty())
    reply["error"] = job.state == "cancelled" ? "The check was cancelled." : kFailedJob;
  return json_reply(reply);
}

Response get_job(Visit& visit) {
  const Job job = own_job(visit);
  json reply{{"kind", job.kind}, {"state", job.state}};
  if (job.state == "queued") reply["place"] = term::place_in_queue(visit.term, job);
  if (job.state == "failed") reply["error"] = kFailedJob;
  const jobs::Progress progress =
      job.state == "queued" ? jobs::Progress() : jobs::progress_of(visit.term, job);
  reply["step"] = job.is_over() ? "" : progress.step;
  reply["output"] = job.is_over() && progress.output.empty()
                        ? term::job_file(visit.term, job.id, "output")
                        : progress.output;
  if (const std::string report = term::job_file(visit.term, job.id, "report"); !report.empty())
    reply["report"] = json::parse(report);
  return json_reply(reply);
}

Response cancel_job(Visit& visit) {
  term::set_state(visit.term, own_job(visit).id, "cancelled");
  return json_reply(json::object());
}

}  // namespace warpmark::site
