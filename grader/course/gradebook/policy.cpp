#include "course/gradebook/policy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/intake/times.hpp"
#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::gradebook {
namespace {

using spec::Node;

WrittenTime time_at(const Node& node) {
  auto time = WrittenTime::parse(node.text());
  if (!time) time = WrittenTime::parse(intake::plain_time(node.text()));
  if (!time) {
    node.fail(fmt::format(
        "'{}' is no date and time. Write 2026-03-01 23:59, and either an offset such as -06:00 "
        "after it or a `time_zone` such as America/Chicago.",
        node.text()));
  }
  return *time;
}

Zone zone_of(const Node& root) {
  if (const Node* name = root.find("time_zone")) return zone_at(*name);
  if (const auto offset = time_at(root["due"]).offset) return Zone(*offset);
  root["due"].fail(
      "this time has no zone. Add a `time_zone` such as America/Chicago, or write an offset such "
      "as -06:00 after it.");
}

std::optional<Duration> duration_at(const Node& parent, const std::string& key) {
  const Node* node = parent.find(key);
  if (!node) return std::nullopt;
  if (const auto duration = Duration::parse(node->text())) return duration;
  node->fail("write a whole number and a unit, such as 15 min, 36 hours or 2 days.");
}

Policy::Amount amount_at(const Node& node) {
  std::string_view text = node.text();
  const bool is_share = text.ends_with('%');
  const auto number = Credits::parse(text.substr(0, text.size() - (is_share ? 1 : 0)));
  if (!number || (is_share && number->value() > 100))
    node.fail("write a number of credits, or a share up to 100 %.");
  return {number->millionths / (is_share ? 100 : 1), is_share};
}

void read_penalties(const Node& late, Policy& policy) {
  late.only({"penalty", "per", "of", "most", "cutoff"});
  policy.cutoff = duration_at(late, "cutoff");
  if (!policy.cutoff || late.find("penalty")) policy.penalty = amount_at(late["penalty"]);
  policy.per = duration_at(late, "per");
  if (policy.per && policy.per->usual_seconds() == 0) late["per"].fail("write a time above 0.");
  if (const Node* most = late.find("most")) policy.most = amount_at(*most);
  const std::string base = late.text_or("of", "maximum");
  if (base != "maximum" && base != "mark") late["of"].fail("write `maximum` or `mark`.");
  policy.of_mark = base == "mark";
}

Policy::Personal personal_at(const Node& entry, Instant time) {
  return {entry.key(), intake::Mention(entry.key()), time, entry.line()};
}

void read_deadlines(const Node& root, Policy& policy) {
  policy.zone = zone_of(root);
  const Instant due = policy.due.emplace(instant_at(root["due"], policy.zone));
  policy.grace = duration_at(root, "grace").value_or(Duration{});
  if (const Node* late = root.find("late")) read_penalties(*late, policy);
  for (const Node& entry : root.entries_of("extensions")) {
    const auto more = Duration::parse(entry.text());
    const Instant own = more ? policy.zone.after(due, *more) : instant_at(entry, policy.zone);
    if (own < due) entry.fail("this extension ends before `due`. Check its date.");
    policy.extensions.push_back(personal_at(entry, own));
  }
  for (const Node& entry : root.entries_of("submitted"))
    policy.submitted.push_back(personal_at(entry, instant_at(entry, policy.zone)));
}

/// Returns millionths of millionths of a credit, the unit in which a share of credits is exact.
int64_t exactly(Credits credits) { return credits.millionths * Credits::kOne; }

int64_t exactly(Policy::Amount amount, int64_t count, Credits base) {
  const int64_t sum = amount.millionths * std::min(count, Credits::kOne);
  return amount.is_share ? std::min(sum, Credits::kOne) * base.millionths
                         : exactly(std::min(Credits{sum}, Credits::of(Credits::kMost)));
}

Credits rounded(int64_t exact, Credits step) {
  return {(exact + exactly(step) / 2) / exactly(step) * step.millionths};
}

}  // namespace

Instant instant_at(const Node& node, const Zone& zone) {
  const WrittenTime time = time_at(node);
  if (!zone.happens_once(time))
    node.fail("the clocks change at this time. Write an offset such as +01:00 after it.");
  return zone.instant_of(time);
}

Zone zone_at(const Node& name) {
  if (const auto zone = Zone::named(name.text())) return *zone;
  name.fail(fmt::format("'{}' is no IANA time zone. Write a place, such as America/Chicago.",
                        name.text()));
}

Policy Policy::parse(const std::string& text, const fs::path& file) {
  return of(Node::parse(text, file));
}

Policy Policy::of(const Node& root) {
  spec::check_format(root);
  root.only({"format", "time_zone", "due", "grace", "late", "extensions", "submitted", "round_to"});
  Policy policy;
  policy.file = root.file();
  if (std::ranges::any_of(root.entries(), [](const Node& entry) {
        return entry.key() != "format" && entry.key() != "round_to";
      })) {
    read_deadlines(root, policy);
  }
  if (const Node* step = root.find("round_to")) {
    policy.round_to = Credits::parse(step->text()).value_or(Credits{});
    if (policy.round_to == Credits{}) step->fail("write a step above 0, such as 0.5.");
  }
  return policy;
}

FinalMark final_mark(const Policy& policy, const Lateness& lateness, Credits raw, Credits most,
                     std::optional<Credits> set_penalty) {
  const Credits base = policy.of_mark ? raw : most;
  int64_t penalty = exactly(policy.penalty, lateness.periods, base);
  if (policy.most) penalty = std::min(penalty, exactly(*policy.most, 1, base));
  if (lateness.past_cutoff) penalty = exactly(raw);
  if (set_penalty) penalty = exactly(*set_penalty);
  penalty = std::min(penalty, exactly(raw));
  const int64_t left = exactly(raw) - penalty;
  // Full marks stay full, whatever the rounding step.
  const Credits score = left == exactly(most) ? most : rounded(left, policy.round_to);
  return {rounded(penalty, {1}), std::min(score, most)};
}

}  // namespace warpmark::gradebook
