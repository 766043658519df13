#include "course/grading/deadlines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/intake/hand_in_fields.hpp"
#include "course/intake/handles.hpp"
#include "course/intake/origin.hpp"
#include "course/intake/remarks.hpp"
#include "course/intake/roster.hpp"
#include "marking/spec/node.hpp"
#include "support/text.hpp"

namespace warpmark::grading {

using gradebook::Credits;
using gradebook::Entry;
using gradebook::Override;
using result::Status;

namespace {

std::string doubt_about_time(const Entry& entry, const gradebook::Lateness& lateness) {
  if (lateness.submitted) return "The end of an extension, or a personal due date, is unclear";
  if (entry.fields.contains(intake::kUnreadTime))
    return fmt::format("The time '{}' is unclear", printable(field_of(entry, intake::kUnreadTime)));
  return entry.flagged_late ? "Handed in late" : "The time of submission is not known";
}

class Addressees {
 public:
  Addressees(const gradebook::Run& run, const std::optional<fs::path>& roster) {
    for (const Entry& entry : run.entries) add(entry);
    std::map<std::string, std::string> handles;
    if (roster && !run.heading.missing.empty()) {
      const intake::Roster listed = intake::read_roster(*roster);
      for (const auto& student : listed.students) handles[student.id] = join(student.handles, "\n");
    }
    for (const result::Person& person : run.heading.missing)
      add({.id = person.id,
           .name = person.name,
           .fields = {{intake::kHandles, handles[person.id]}}});
  }

  /// Several submissions by the same people count once.
  std::vector<std::string> called(const intake::Mention& who) const {
    std::set<std::string> seen;
    std::vector<std::string> labels;
    for (const Addressee& one : all_) {
      if (one.handles.fit(who) && seen.insert(one.people).second) labels.push_back(one.label);
    }
    return labels;
  }

  std::string suggestion_for(const std::string& who) const {
    std::vector<std::string> spellings;
    for (const Addressee& one : all_)
      std::ranges::copy(one.handles.spellings(), std::back_inserter(spellings));
    const std::string nearest = suggest(who, spellings);
    return nearest.starts_with(" Did")
               ? nearest
               : " Use an id from grades.csv, or a login, address or name from the roster.";
  }

 private:
  struct Addressee {
    intake::Handles handles;
    std::string people;
    std::string label;
  };

  void add(const intake::HandIn& hand_in) {
    const auto known = hand_in.fields.find(intake::kHandles);
    const bool is_enrolled = known != hand_in.fields.end() && !known->second.empty();
    all_.push_back({intake::Handles(hand_in), is_enrolled ? known->second : hand_in.id,
                    fmt::format("{} ({})", hand_in.name, hand_in.id)});
  }

  std::vector<Addressee> all_;
};

/// A gradebook from an earlier release may hold a policy whose names were never checked.
std::vector<std::string> strangers_in(const gradebook::Policy& policy, const gradebook::Run& run) {
  const auto is_current = [](const Entry& entry) { return intake::has_origin(entry.fields); };
  if (policy.extensions.empty() && policy.submitted.empty()) return {};
  if (!run.heading.missing.empty() && std::ranges::all_of(run.entries, is_current)) return {};
  const Addressees addressees(run, std::nullopt);
  std::vector<std::string> strangers;
  for (const auto* times : {&policy.extensions, &policy.submitted}) {
    for (const auto& personal : *times) {
      if (addressees.called(personal.mention).empty()) strangers.push_back(personal.who);
    }
  }
  return strangers;
}

}  // namespace

void add_final_score(const gradebook::Policy& policy, const Entry& entry,
                     const Override* set_penalty, Standing& standing) {
  result::Student& student = standing.student;
  const gradebook::Lateness lateness = lateness_of(policy, entry);
  student.submitted = lateness.submitted ? policy.zone.text_of(*lateness.submitted) : "";
  const bool has_markers_total = std::ranges::any_of(
      student.overrides, [](const result::Override& decision) { return decision.part.empty(); });
  const bool is_open_draft = entry.fields.contains(intake::kDraft) && !has_markers_total;
  const bool is_after_publishing =
      entry.fields.contains(intake::kAfterPublishing) && !has_markers_total;
  standing.needs_penalty =
      (lateness.undecided || is_open_draft || is_after_publishing) && !set_penalty;
  std::vector<std::string> sentences;
  if (const std::string days = field_of(entry, intake::kLateDays); !days.empty())
    sentences.push_back(
        fmt::format("The deadline was moved by {}.", counted(std::stoull(days), "late day")));
  if (lateness.seconds > 0)
    sentences.push_back(fmt::format("Handed in {} late.", gradebook::span_text(lateness.seconds)));
  if (standing.needs_penalty) {
    if (is_open_draft) {
      sentences.push_back(
          fmt::format("Its status is '{}'; a marker will decide whether this draft counts.",
                      field_of(entry, intake::kDraft)));
    }
    if (is_after_publishing)
      sentences.emplace_back(
          "It came after the marks were published; a marker will decide whether it counts.");
    if (lateness.undecided)
      sentences.push_back(doubt_about_time(entry, lateness) +
                          "; a marker will decide on any penalty.");
    student.status = std::max(student.status, Status::Review);
  } else if (student.raw_score) {
    const gradebook::FinalMark mark = final_mark(policy, lateness, Credits::of(*student.raw_score),
                                                 Credits::of(standing.result.max_score()),
                                                 set_penalty ? set_penalty->credits : std::nullopt);
    student.penalty = mark.penalty.value();
    student.score = mark.score.value();
  }
  if (set_penalty) {
    sentences.push_back(fmt::format("A marker set the penalty to {}: {}",
                                    set_penalty->credits->text(), set_penalty->why));
  }
  student.lateness = join(sentences, " ");
}

std::string penalty_matter(const Entry& entry, const Standing& standing) {
  std::string matter = standing.student.lateness;
  if (entry.fields.contains(intake::kDraft))
    return matter + " A penalty of 0 accepts it in full, and a total of 0 rejects it.";
  if (entry.fields.contains(intake::kAfterPublishing))
    return matter + " A penalty of 0 accepts it in full. An earlier hand-in can be chosen instead.";
  if (!standing.student.submitted.empty()) {
    const std::string given = replace_all(field_of(entry, intake::kExtensions), "\n", ", ");
    if (!given.empty()) matter += fmt::format(" The roster has {}.", printable(given));
    return matter + " The policy can give the extension.";
  }
  if (entry.fields.contains(intake::kHasNewerVersion))
    return matter + " Moodle has a later version. Download it.";
  if (entry.fields.contains(intake::kOutdatedTimes))
    matter += " The work has changed, and an earlier version's time does not count.";
  return matter + " The roster or the policy can give the time.";
}

void expect_known_students(const gradebook::Policy& policy, const gradebook::Run& run,
                           const std::optional<fs::path>& roster) {
  if (policy.extensions.empty() && policy.submitted.empty()) return;
  const Addressees addressees(run, roster);
  for (const auto* times : {&policy.extensions, &policy.submitted}) {
    for (const auto& [who, mention, time, line] : *times) {
      const std::vector<std::string> fitting = addressees.called(mention);
      if (fitting.size() == 1) continue;
      spec::Node::at(policy.file, line)
          .fail(fitting.empty()
                    ? fmt::format("'{}' is nobody in this class.{}", submission::shown(who),
                                  addressees.suggestion_for(who))
                    : fmt::format("'{}' fits several: {}. Use an address, or a team's name.",
                                  submission::shown(who), submission::some_of(fitting)));
    }
  }
}

std::vector<std::string> policy_remarks(const gradebook::Policy& policy,
                                        const gradebook::Run& run) {
  std::vector<std::string> timeless;
  std::vector<std::string> flagged;
  std::vector<std::string> drafts;
  std::set<std::string> columns;
  std::set<std::string> rivals;
  for (const Entry& entry : run.entries) {
    const gradebook::Lateness lateness = lateness_of(policy, entry);
    if (lateness.undecided && !lateness.submitted) {
      timeless.push_back(entry.id);
      columns.insert(field_of(entry, intake::kUnknownTimeColumn));
    }
    if (!policy.due && entry.flagged_late) flagged.push_back(entry.id);
    if (entry.fields.contains(intake::kDraft)) drafts.push_back(entry.id);
    rivals.insert(rival_due_date(policy, entry));
  }
  columns.erase("");
  rivals.erase("");
  std::vector<std::string> remarks;
  const auto remark = [&](const std::string& text, const auto& names) {
    intake::remark_on(remarks, text, {names.begin(), names.end()});
  };
  remark("The policy names ids that are not in the class", strangers_in(policy, run));
  remark("With no clear time of submission, so that a marker sets the penalty", timeless);
  remark("If this column of the roster has the times of submission, head it `submitted`", columns);
  remark("The policy's deadline applies in place of the worksheet's usual due date", rivals);
  remark("Late on the platform, with no penalty since no --policy gives a deadline", flagged);
  remark("Drafts, which count only when a marker sets their penalty or total", drafts);
  return remarks;
}

}  // namespace warpmark::grading
