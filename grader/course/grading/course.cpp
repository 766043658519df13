#include "course/grading/course.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/grading/deadlines.hpp"
#include "course/grading/hashes.hpp"
#include "course/grading/membership.hpp"
#include "course/grading/pseudonyms.hpp"
#include "course/intake/handles.hpp"
#include "submission/names.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Credits;
using gradebook::Entry;
using gradebook::Override;
using gradebook::Target;
using result::Status;
using Overrides = std::vector<Override>;

const Override* find(const Overrides& overrides, const Target& target) {
  const auto found = std::ranges::find(overrides, target, &Override::target);
  return found == overrides.end() ? nullptr : &*found;
}

/// Parts that lost credits go to review, since the wrong files may have been marked.
void add_intake_remarks(const Entry& entry, const Overrides& overrides, result::Result& result) {
  if (result.parts.empty()) return;
  for (const std::string& note : entry.notes) result.parts.front().notes.push_back({"files", note});
  if (entry.doubts.empty() || find(overrides, {Target::Files})) return;
  for (result::Part& part : result.parts) {
    if (part.status() != Status::Passed && !find(overrides, {Target::Part, part.id}))
      part.reviews.push_back({kUnclearFiles, join(entry.doubts, " ")});
  }
}

/// Returns the overrides that still hold: those made on the current work and maximum.
Overrides apply_overrides(const Entry& entry, const Overrides& overrides, Standing& standing) {
  Overrides holding;
  for (const Override& decision : overrides) {
    const Target& target = decision.target;
    const auto most = most_of(target, standing.result);
    const bool gives_credits = target.kind <= Target::Total;
    if (!most) {
      standing.unapplied.push_back(decision);
    } else if (decision.submission_hash != entry.hash ||
               (gives_credits && decision.out_of != *most)) {
      if (target.kind == Target::Files) continue;
      standing.reopened.push_back(decision);
      reopen(decision, standing.result);
    } else {
      holding.push_back(decision);
      if (!gives_credits) continue;
      apply(decision, standing.result);
      standing.student.overrides.push_back({target.kind == Target::Total ? "" : target.part,
                                            target.item, decision.credits->value(), decision.who,
                                            decision.when, decision.why});
    }
  }
  std::erase_if(standing.reopened, [&](const Override& decision) {
    return std::ranges::any_of(
        holding, [&](const Override& wider) { return wider.target.covers(decision.target); });
  });
  return holding;
}

void add_raw_score(const Overrides& overrides, Standing& standing) {
  result::Student& student = standing.student;
  const result::Result& result = standing.result;
  for (const result::Part& part : result.parts) {
    student.parts.push_back(
        {part.status(), is_decided(part.status()) ? std::optional(part.score()) : std::nullopt});
  }
  student.status = result.status();
  Credits raw = Credits::of(result.score());
  if (const Override* total = find(overrides, gradebook::total_of(result))) {
    const Credits most = Credits::of(result.max_score());
    raw = *total->credits;
    student.status = raw == most ? Status::Passed : Status::Failed;
  }
  if (find(standing.reopened, gradebook::total_of(result)))
    student.status = std::max(student.status, Status::Review);
  if (is_decided(student.status)) student.raw_score = raw.value();
}

bool is_possible(const result::Part& part, const result::ClassResult::PartHeading& heading) {
  const auto has_price = [](const result::Finding& finding) {
    return finding.credits >= 0 && finding.credits <= gradebook::Credits::kMost;
  };
  const auto is_in_range = [](const result::Item& item) {
    return item.score >= 0 && item.score <= item.max_score;
  };
  return part.id == heading.id && part.max_score == heading.max_score &&
         std::ranges::all_of(part.findings, has_price) &&
         std::ranges::all_of(part.reviews, has_price) &&
         std::ranges::all_of(part.not_run, has_price) &&
         std::ranges::all_of(part.items, is_in_range);
}

result::Part& part_for(const std::string& id, result::Result& result) {
  const auto part = std::ranges::find(result.parts, id, &result::Part::id);
  return part == result.parts.end() ? result.parts.front() : *part;
}

void add_markers_words(const std::vector<gradebook::Comment>& comments, Standing& standing) {
  if (standing.result.parts.empty()) return;
  for (const gradebook::Comment& comment : comments) {
    part_for(comment.part, standing.result)
        .notes.push_back(
            {"comment", "A marker writes: " + comment.text, comment.file, comment.line});
  }
  for (const gradebook::Regrade& regrade : standing.regrades) {
    if (regrade.answer.empty()) continue;
    part_for(regrade.question.substr(0, regrade.question.find('/')), standing.result)
        .notes.push_back({"regrade", fmt::format("On your request about {}: {}", regrade.question,
                                                 regrade.answer)});
  }
}

std::string team_of(const Entry& entry) {
  std::vector<std::string> names;
  names.reserve(entry.members.size());
  for (const intake::Person& member : entry.members)
    names.push_back(member.name.empty() ? member.id : member.name);
  return names.size() > 1 ? join(names, "; ") : "";
}

}  // namespace

Course::Course(gradebook::Gradebook& book)
    : Course(book, book.run(), std::make_shared<gradebook::Policy>()) {
  if (run_.key.empty()) {
    throw UsageError(fmt::format("{}: nothing has been graded here. Run `warpmark grade` first.",
                                 book.folder().string()));
  }
  if (const auto file = book.policy()) {
    policy_ =
        std::make_shared<gradebook::Policy>(gradebook::Policy::parse(file->content, file->path));
    policy_hash_ = Hash().add(file->content).finish();
  }
}

Course::Course(gradebook::Gradebook& book, gradebook::Run run,
               std::shared_ptr<const gradebook::Policy> policy)
    : book_(book), run_(std::move(run)), policy_(std::move(policy)) {}

const Entry& find_entry(const std::vector<Entry>& entries, const std::string& who,
                        const char* kind) {
  const auto by_id = std::ranges::lower_bound(entries, who, {}, &Entry::id);
  if (by_id != entries.end() && by_id->id == who) return *by_id;
  std::vector<std::string> ids;
  for (const Entry& entry : entries) {
    if (!who.empty() && intake::Handles(entry).fit(who)) ids.push_back(entry.id);
  }
  if (ids.size() == 1) return find_entry(entries, ids.front(), kind);
  throw UsageError(ids.empty() ? fmt::format("there is no {} of '{}'. Use an id from grades.csv.",
                                             kind, printable(who))
                               : fmt::format("'{}' fits several submissions. Use one of: {}.",
                                             printable(who), submission::some_of(ids)));
}

void expect_whole_team(const Entry& entry, const std::string& who) {
  if (entry.members.size() < 2 || intake::handle_key(who) == intake::handle_key(entry.id) ||
      submission::folded(who) == submission::folded(entry.name))
    return;
  throw UsageError(fmt::format(
      "{} is one of a team ({}), which has one mark and one page. Name the team as {}, or change "
      "the team in the roster.",
      submission::shown(who), team_of(entry), entry.id));
}

const Entry& Course::entry_of(const std::string& who) const {
  return find_entry(run_.entries, who, "submission");
}

Overrides Course::overrides_of(const Entry& entry) const {
  Overrides log = book_.overrides_of(entry.id);
  if (entry.fields.contains(Entry::kDecidedApart))
    std::erase_if(log, [&](const Override& made) { return made.submission_hash != entry.hash; });
  return in_force(log);
}

result::Result Course::raw_result_of(const Entry& entry) const {
  auto result = book_.result_of(run_, entry);
  if (result) return std::move(*result);
  if (!book_.assignment().empty()) return not_run(run_.heading, "it is waiting to be marked.");
  return not_run(
      run_.heading,
      is_intact(entry)
          ? "it has not been marked yet. Run `warpmark grade` again."
          : "its files were moved or changed. Give `warpmark grade` their download again.");
}

Standing Course::standing_of(const Entry& entry) const {
  Standing standing{{{entry.id, entry.name}, team_of(entry), entry.fields, entry.id, entry.folder},
                    raw_result_of(entry)};
  standing.student.submission_hash = entry.hash;
  const Overrides overrides = apply_overrides(entry, overrides_of(entry), standing);
  add_intake_remarks(entry, overrides, standing.result);
  add_raw_score(overrides, standing);
  standing.regrades = book_.regrades_of(entry.id);
  add_markers_words(book_.comments_on(entry), standing);
  add_final_score(*policy_, entry, find(overrides, {Target::Penalty}), standing);
  if (find(standing.reopened, {Target::Penalty})) {
    standing.student.status = std::max(standing.student.status, Status::Review);
    standing.student.score.reset();
  }
  result::Student& student = standing.student;
  for (size_t i = 0; i < standing.result.parts.size(); ++i) {
    // A marker who has voided the work has voided its figures too.
    if (student.raw_score == 0 || student.parts.at(i).score == 0) continue;
    const result::Part& part = standing.result.parts[i];
    for (const result::Figure& figure : part.figures) student.figures.emplace(part.id, figure);
  }
  if (!student.figures.empty())
    student.pseudonym = pseudonym_of(entry.id, book_.setting("pseudonym_secret"));
  return standing;
}

std::string Course::inputs_of(const Entry& entry) const {
  Hash hash;
  hash.add(program_hash());
  hash.add(run_.key).add(policy_hash_).add(entry.id).add(entry.name).add(entry.hash);
  hash.add(book_.digest_of(run_, entry));
  hash.add(fmt::format("{} {} {}", entry.submitted_at.value_or(-1), entry.submitted_local,
                       entry.flagged_late));
  hash.add(join(entry.doubts, "\n")).add(join(entry.notes, "\n"));
  for (const intake::Person& member : entry.members) hash.add(member.id).add(member.name);
  for (const auto& [name, value] : entry.fields) hash.add(name).add(value);
  for (const Override& decision : overrides_of(entry)) {
    hash.add(decision.target.name()).add(decision.target.part).add(decision.credits->text());
    hash.add(decision.who).add(decision.when).add(decision.why);
    hash.add(decision.out_of.text()).add(decision.submission_hash);
  }
  for (const gradebook::Comment& comment : book_.comments_on(entry))
    hash.add(std::to_string(comment.id));
  for (const gradebook::Regrade& regrade : book_.regrades_of(entry.id)) hash.add(regrade.answer);
  return hash.finish();
}

std::vector<std::string> Course::remarks() const { return policy_remarks(*policy_, run_); }

result::ClassResult heading_of(const spec::Assignment& assignment,
                               const pipeline::Options& options) {
  result::ClassResult heading{.assignment = assignment.name,
                              .title = assignment.title,
                              .quick = options.quick,
                              .spec_hash = spec_hash(assignment, options.assignment_argument)};
  for (const spec::Part* part : assignment.chosen_parts(options.parts))
    heading.parts.push_back({part->id, part->title, part->credits});
  return heading;
}

result::Result if_possible(result::Result result, const result::ClassResult& heading) {
  if (std::ranges::equal(result.parts, heading.parts, is_possible)) return result;
  return not_run(heading,
                 "the checks gave credits that the spec does not allow. If the spec did not change "
                 "meanwhile, this is a fault of warpmark's.");
}

result::Result not_run(const result::ClassResult& heading, const std::string& reason) {
  result::Result result{
      .assignment = heading.assignment, .title = heading.title, .quick = heading.quick};
  for (const auto& part : heading.parts) {
    result.parts.push_back(
        {.id = part.id,
         .title = part.title,
         .max_score = part.max_score,
         .not_run = {
             {.code = "not-run", .message = "Not run: " + reason, .credits = part.max_score}}});
  }
  return result;
}

}  // namespace warpmark::grading
