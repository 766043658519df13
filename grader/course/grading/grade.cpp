#include "course/grading/grade.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "course/grading/class_intake.hpp"
#include "course/grading/course.hpp"
#include "course/grading/deadlines.hpp"
#include "course/grading/hashes.hpp"
#include "course/grading/membership.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/self_check.hpp"
#include "marking/pipeline/tools_fingerprint.hpp"
#include "support/error.hpp"
#include "support/file_hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Entry;
using gradebook::Gradebook;
using gradebook::Run;

class Grader {
 public:
  Grader(const spec::Assignment& assignment, const Request& request)
      : assignment_(assignment),
        request_(request),
        options_(request.options),
        secret_(assignment.variants.empty() ? "" : request.secret),
        book_(request.out),
        run_{heading_of(assignment, options_)} {
    const std::string held = book_.setting("assignment");
    if (!held.empty() && held != assignment.name) {
      throw UsageError(fmt::format("{}: holds the marks of '{}'. Choose another --out for '{}'.",
                                   request.out.string(), held, assignment.name));
    }
    if (!assignment.variants.empty() && secret_.empty() && !book_.setting("variants").empty() &&
        !request.fresh) {
      throw UsageError(fmt::format(
          "{}: was marked by each student's variant. Give the course secret again, or --fresh to "
          "mark by the defaults.",
          request.out.string()));
    }
  }

  Graded grade(OutFolder& out, const std::optional<gradebook::KeptFile>& policy,
               const std::optional<gradebook::KeptFile>& roster) {
    settle_key();
    const std::string stamp = download_stamp(roster ? roster : book_.roster());
    out.set_unused(book_.setting("run_key").empty());
    std::optional<ClassIntake> intake;
    if (stamp.empty() || request_.force || !recall_class(stamp)) take_in(intake);
    expect_fit(policy ? policy : book_.policy(), roster ? roster : book_.roster(), run_);
    const std::vector<std::string> kept_aside =
        intake ? intake->commit() : std::vector<std::string>();
    intake.reset();
    book_.transaction([&] {
      if (policy) book_.set_policy(*policy);
      if (roster) book_.set_roster(*roster);
      if (request_.fresh) book_.forget_raw_results();
      book_.set("download_stamp", stamp);
      book_.set("platform", graded_.platform);
      book_.set("intake_remarks", join(remarks_, "\n"));
      book_.set("seed", std::to_string(options_.seed));
      if (book_.setting("pseudonym_secret").empty())
        book_.set("pseudonym_secret", fmt::format("{} {}", secret_number(), secret_number()));
      book_.set("variants", secret_.empty() ? "" : "drawn");
      book_.set("generation", generation_);
      book_.set("starter", starter_of(assignment_));
      book_.begin(run_);
    });
    out.set_unused(false);
    std::ranges::copy(kept_aside, std::back_inserter(remarks_));
    mark();
    graded_.left_out_cases =
        options_.quick && std::ranges::any_of(run_.heading.parts, [&](const auto& part) {
          return assignment_.part(part.id)->program.has_value();
        });
    graded_.publication = publish(book_);
    for (const auto& [file, option] :
         {std::pair(book_.policy(), "--policy"), std::pair(book_.roster(), "--roster")}) {
      std::error_code unreadable;
      if (!file || !fs::is_regular_file(file->path, unreadable) ||
          access(file->path.c_str(), R_OK) != 0)
        continue;
      if (read_file(file->path) == file->content) continue;
      remarks_.push_back(fmt::format("{} has changed, and is only read when you give {} again.",
                                     file->path.string(), option));
    }
    if (!assignment_.variants.empty() && secret_.empty())
      remarks_.emplace_back(
          "there is no course secret, so all were marked by the default variant.");
    std::ranges::copy(remarks_, std::back_inserter(graded_.publication.remarks));
    return graded_;
  }

 private:
  void settle_key() {
    const std::string kept = book_.setting("seed");
    options_.seed = request_.seed.value_or(kept.empty() ? secret_number() : std::stoull(kept));
    // A new generation also invalidates the results that cluster jobs left behind.
    generation_ = request_.fresh ? std::to_string(secret_number()) : book_.setting("generation");
    Hash key;
    key.add(program_hash()).add(run_.heading.spec_hash).add(generation_);
    key.add(
        fmt::format("{} {} {}", options_.seed, options_.quick, static_cast<int>(options_.device)));
    key.add(options_.scaling == pipeline::Scaling::LeftOut ? "no scaling" : "");
    key.add(pipeline::tools_fingerprint(assignment_, options_));
    for (const auto& part : run_.heading.parts) key.add(part.id);
    run_.key = key.finish();
  }

  /// Returns "" for a folder, whose files have to be hashed one by one.
  std::string download_stamp(const std::optional<gradebook::KeptFile>& roster) const {
    if (!fs::is_regular_file(request_.download)) return "";
    return Hash()
        .add(program_hash())
        .add(file_hash(request_.download))
        .add(roster ? roster->content : "")
        .add(request_.roster ? "given" : "kept")
        .add(secret_.empty() ? "" : run_.heading.spec_hash + secret_)
        .finish();
  }

  /// A known archive is not unpacked again if the files that marking will read are unchanged.
  bool recall_class(const std::string& stamp) {
    if (book_.setting("download_stamp") != stamp) return false;
    Run last = book_.run();
    const auto heads = book_.result_heads();
    for (const Entry& entry : last.entries) {
      stop_if_interrupted();
      const bool is_done = heads.contains(entry.id) && run_.is_done(entry, heads.at(entry.id));
      if (is_done ? !fs::is_directory(entry.folder) : submission_hash(entry.folder) != entry.hash)
        return false;
    }
    run_.entries = std::move(last.entries);
    run_.removed = std::move(last.removed);
    run_.heading.missing = std::move(last.heading.missing);
    graded_.platform = book_.setting("platform");
    remarks_ = split(book_.setting("intake_remarks"), '\n');
    std::erase(remarks_, "");
    return true;
  }

  void take_in(std::optional<ClassIntake>& intake) {
    options_.progress("reading the submissions");
    intake.emplace(book_, assignment_, request_, secret_).fill(run_);
    graded_.platform = intake->platform();
    remarks_ = intake->remarks();
    options_.progress("");
  }

  void mark() {
    const auto heads = book_.result_heads();
    std::map<std::string, const Entry*> entries;
    workers::Batch batch{assignment_, options_};
    for (const Entry& entry : run_.entries) {
      const gradebook::ResultHead head =
          heads.contains(entry.id) ? heads.at(entry.id) : gradebook::ResultHead();
      if (run_.is_done(entry, head)) {
        ++graded_.unchanged;
        continue;
      }
      // A changed folder is skipped: its last result stays stored, and the exports say why.
      if (!is_intact(entry)) continue;
      ++(head.complete && head.submission_hash == entry.hash ? graded_.rescored : graded_.marked);
      batch.tasks.push_back({entry.id, fs::absolute(entry.folder), run_.fingerprint_of(entry)});
      if (!secret_.empty())
        batch.tasks.back().draw = spec::Student{entry.fields.at(Entry::kVariantOf), secret_};
      entries[entry.id] = &entry;
    }
    batch.earlier_evidence = [&](const workers::Task& task) {
      return book_.evidence_of(*entries.at(task.id));
    };
    batch.finished = [&](const workers::Task& task, workers::Outcome outcome) {
      book_.record(run_, *entries.at(task.id), if_possible(std::move(outcome.result), run_.heading),
                   outcome.evidence);
    };
    if (!batch.tasks.empty()) request_.mark(batch);
  }

  const spec::Assignment& assignment_;
  const Request& request_;
  pipeline::Options options_;
  const std::string secret_;
  Gradebook book_;
  Run run_;
  std::string generation_;
  Graded graded_;
  std::vector<std::string> remarks_;
};

}  // namespace

std::string starter_of(const spec::Assignment& assignment) {
  const std::optional<fs::path> folder = assignment.material_if_any("student_template");
  return folder ? fs::absolute(*folder).string() : "";
}

uint64_t secret_number() {
  std::random_device source;
  return std::uniform_int_distribution<uint64_t>(uint64_t{1} << 52,
                                                 (uint64_t{1} << 53) - 1)(source);
}

void expect_fit(const std::optional<gradebook::KeptFile>& policy,
                const std::optional<gradebook::KeptFile>& roster, Run run) {
  if (!policy) return;
  std::ranges::move(run.removed, std::back_inserter(run.entries));
  expect_known_students(gradebook::Policy::parse(policy->content, policy->path), run,
                        RestoredFile(roster).path());
}

gradebook::KeptFile kept_file(const fs::path& path) {
  if (fs::is_directory(path))
    throw UsageError(fmt::format("{}: is a folder. Name a file.", path.string()));
  return {fs::absolute(path), read_file(path)};
}

gradebook::KeptFile kept_policy(const fs::path& path) {
  gradebook::KeptFile file = kept_file(path);
  gradebook::Policy::parse(file.content, path);
  return file;
}

Graded grade(const Request& request) {
  const spec::Assignment assignment = spec::load_assignment(request.options.assignment_argument);
  pipeline::expect_keys(assignment);
  pipeline::validate(assignment, request.options);
  const auto policy = request.policy ? std::optional(kept_policy(*request.policy)) : std::nullopt;
  const auto roster = request.roster ? std::optional(kept_file(*request.roster)) : std::nullopt;
  OutFolder out(request.out, request.download);
  return Grader(assignment, request).grade(out, policy, roster);
}

}  // namespace warpmark::grading
