#include "grading/deadlines.hpp"

#include <fmt/format.h>

#include <set>

#include "intake/names.hpp"
#include "support/text.hpp"

namespace warpmark::grading {

using gradebook::Credits;
using gradebook::Entry;
using gradebook::Override;
using result::Status;

void add_final_score(const gradebook::Policy& policy, const Entry& entry,
                     const Override* set_penalty, Standing& standing) {
  result::Student& student = standing.student;
  const gradebook::Lateness lateness = lateness_of(policy, entry);
  student.submitted = lateness.submitted ? policy.zone.text_of(*lateness.submitted) : "";
  standing.needs_penalty = lateness.undecided && !set_penalty;
  std::vector<std::string> sentences;
  if (lateness.seconds > 0)
    sentences.push_back(fmt::format("Handed in {} late.", gradebook::span_text(lateness.seconds)));
  if (standing.needs_penalty) {
    sentences.emplace_back(
        entry.flagged_late
            ? "Handed in late; a marker will decide on the penalty."
            : "The time of submission is unclear; a marker will decide on any penalty.");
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

std::vector<std::string> policy_remarks(const gradebook::Policy& policy,
                                        const gradebook::Run& run) {
  std::set<std::string> known;
  std::vector<std::string> timeless;
  std::vector<std::string> flagged;
  for (const result::Person& person : run.heading.missing) known.insert(person.id);
  for (const Entry& entry : run.entries) {
    known.insert(entry.id);
    for (const intake::Person& member : entry.members) known.insert(member.id);
    const gradebook::Lateness lateness = lateness_of(policy, entry);
    if (policy.due && !lateness.undecided && !lateness.submitted) timeless.push_back(entry.id);
    if (!policy.due && entry.flagged_late) flagged.push_back(entry.id);
  }
  std::vector<std::string> strangers;
  for (const auto* times : {&policy.extensions, &policy.submitted}) {
    for (const auto& [id, time] : *times) {
      if (!known.contains(id)) strangers.push_back(id);
    }
  }
  std::vector<std::string> remarks;
  const auto remark = [&](const std::string& text, const std::vector<std::string>& ids) {
    if (!ids.empty()) remarks.push_back(fmt::format("{}: {}.", text, intake::some_of(ids)));
  };
  remark("The policy names ids that are not in the class", strangers);
  remark("With no time of submission, and so taken as on time", timeless);
  remark("Late on the platform, with no penalty since no --policy gives a deadline", flagged);
  return remarks;
}

}  // namespace warpmark::grading
