#include <algorithm>

#include "course/gradebook/policy.hpp"
#include "course/intake/hand_in_fields.hpp"
#include "course/intake/handles.hpp"
#include "course/intake/origin.hpp"
#include "support/text.hpp"

namespace warpmark::gradebook {
namespace {

std::vector<std::string> field_lines(const intake::HandIn& hand_in, const char* field) {
  const auto found = hand_in.fields.find(field);
  return found == hand_in.fields.end() ? std::vector<std::string>() : split(found->second, '\n');
}

/// Only a policy with a deadline has a time zone in which to read a local time.
std::optional<Instant> instant_under(const Policy& policy, const std::string& text) {
  const auto time = policy.due ? WrittenTime::parse(text) : std::nullopt;
  return time ? std::optional(policy.zone.instant_of(*time)) : std::nullopt;
}

std::optional<Instant> latest_for(const Policy::PersonalTimes& times,
                                  const intake::HandIn& hand_in) {
  if (times.empty()) return std::nullopt;
  std::optional<intake::Handles> handles;
  if (!hand_in.fields.contains(intake::kCourseId)) handles.emplace(hand_in);
  std::optional<Instant> latest;
  for (const Policy::Personal& personal : times) {
    const bool fits =
        handles ? handles->fit(personal.mention)
                : std::ranges::count(hand_in.members, personal.who, &intake::Person::id) > 0;
    if (fits) latest = std::max(latest, std::optional(personal.time));
  }
  return latest;
}

std::optional<Instant> time_of(const Policy& policy, const intake::HandIn& hand_in) {
  const std::vector<std::string> outdated = field_lines(hand_in, intake::kOutdatedTimes);
  const auto is_current = [&](const std::string& time) {
    return std::ranges::count(outdated, time) == 0;
  };
  const auto given = time_in_policy(policy, hand_in);
  if (given && is_current(std::to_string(*given))) return given;
  if (intake::has_time_from_platform(hand_in)) return hand_in.submitted_at;
  if (hand_in.fields.contains(intake::kHasNewerVersion)) return std::nullopt;
  if (hand_in.submitted_at)
    return is_current(std::to_string(*hand_in.submitted_at)) ? hand_in.submitted_at : std::nullopt;
  return is_current(hand_in.submitted_local) ? instant_under(policy, hand_in.submitted_local)
                                             : std::nullopt;
}

struct OwnDeadline {
  Instant time = 0;
  /// The deadline is unclear if the roster has an unreadable date that may be later.
  bool is_unclear = false;
};

OwnDeadline deadline_of(const Policy& policy, const intake::HandIn& hand_in) {
  const std::vector<std::string> usual = field_lines(hand_in, intake::kUsualDueDates);
  const bool agrees = !usual.empty() && instant_under(policy, usual[0]) == policy.due;
  const bool replaces_usual = !rival_due_date(policy, hand_in).empty();
  std::optional<Instant> latest;
  bool is_unclear = false;
  for (const std::string& date : field_lines(hand_in, intake::kDueDates)) {
    const auto own = replaces_usual && date == usual[0] ? policy.due : instant_under(policy, date);
    is_unclear |= !own && date != usual[0];
    // An earlier date counts as personal only if the worksheet's usual date is the policy's.
    latest = std::max(latest, agrees && own ? own : std::max(own, policy.due));
  }
  if (!latest) latest = policy.due;
  for (const std::string& extension : field_lines(hand_in, intake::kExtensions)) {
    const auto end = instant_under(policy, extension);
    is_unclear |= !end;
    latest = std::max(latest, end);
  }
  const auto granted = latest_for(policy.extensions, hand_in);
  const Duration late_days{std::atoll(field_of(hand_in, intake::kLateDays).c_str())};
  return {policy.zone.after(*std::max(latest, granted), late_days), is_unclear && !granted};
}

}  // namespace

std::optional<Instant> own_deadline(const Policy& policy, const intake::HandIn& hand_in) {
  return policy.due ? std::optional(deadline_of(policy, hand_in).time) : std::nullopt;
}

std::optional<Instant> time_in_policy(const Policy& policy, const intake::HandIn& hand_in) {
  return latest_for(policy.submitted, hand_in);
}

std::string rival_due_date(const Policy& policy, const intake::HandIn& hand_in) {
  const std::vector<std::string> usual = field_lines(hand_in, intake::kUsualDueDates);
  const auto is_policys = [&](const std::string& date) {
    return instant_under(policy, date) == policy.due;
  };
  const bool is_rival =
      !usual.empty() && instant_under(policy, usual[0]) && std::ranges::none_of(usual, is_policys);
  return is_rival ? usual[0] : "";
}

Lateness lateness_of(const Policy& policy, const intake::HandIn& hand_in) {
  Lateness lateness{time_of(policy, hand_in)};
  if (!policy.due) return lateness;
  const bool has_price = policy.has_price();
  if (!lateness.submitted) {
    lateness.undecided = has_price && (!intake::is_punctual_on_platform(hand_in) ||
                                       hand_in.fields.contains(intake::kUnreadTime));
    return lateness;
  }
  const OwnDeadline due = deadline_of(policy, hand_in);
  const auto is_past = [&](Duration more) {
    return *lateness.submitted > policy.zone.after(policy.zone.after(due.time, more), policy.grace);
  };
  if (!is_past({})) return lateness;
  if (due.is_unclear) {
    lateness.undecided = has_price;
    return lateness;
  }
  lateness.seconds = *lateness.submitted - due.time;
  lateness.past_cutoff = policy.cutoff && is_past(*policy.cutoff);
  lateness.periods = 1;
  if (policy.per) {
    // Daylight saving shifts the total by less than a day, so counting can start a day short.
    const int64_t surely =
        lateness.seconds - policy.grace.usual_seconds() - Duration{1}.usual_seconds();
    lateness.periods = std::max<int64_t>(1, surely / policy.per->usual_seconds());
    while (is_past(policy.per->times(lateness.periods))) ++lateness.periods;
  }
  return lateness;
}

}  // namespace warpmark::gradebook
