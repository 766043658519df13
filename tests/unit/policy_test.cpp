#include "course/gradebook/policy.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::gradebook {
TEST_SUITE("policy") {
namespace {

constexpr const char* kNewYork = "time_zone: America/New_York\ndue: 2026-10-31 20:00\n";
constexpr const char* kTenADay = "late: {penalty: 10 %, per: 1 day}\n";

Policy policy_of(const std::string& text) { return Policy::parse("format: 1\n" + text, "p.yaml"); }

std::string refusal_of(const std::string& text) {
  try {
    policy_of(text);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

intake::HandIn handed_in(const std::string& local) { return {.id = "a", .submitted_local = local}; }

/// "score - penalty"
std::string outcome(const std::string& text, const intake::HandIn& hand_in, double raw = 80,
                    double most = 100) {
  const Policy policy = policy_of(text);
  const FinalMark mark =
      final_mark(policy, lateness_of(policy, hand_in), Credits::of(raw), Credits::of(most));
  return mark.score.text() + " - " + mark.penalty.text();
}

}  // namespace

TEST_CASE("a late day ends at the deadline's time on the wall, on days of 25 and 23 hours") {
  const std::string autumn = std::string(kNewYork) + kTenADay;
  CHECK(outcome(autumn, handed_in("2026-10-31 20:00:00")) == "80 - 0");
  CHECK(outcome(autumn, handed_in("2026-10-31 20:00:01")) == "70 - 10");
  CHECK(outcome(autumn, handed_in("2026-11-01 19:30")) == "70 - 10");
  CHECK(outcome(autumn, handed_in("2026-11-01 20:00")) == "70 - 10");
  CHECK(outcome(autumn, handed_in("2026-11-01 20:01")) == "60 - 20");
  CHECK(outcome(autumn, handed_in("2026-11-05 20:00")) == "30 - 50");
  const std::string spring =
      std::string("time_zone: Europe/Berlin\ndue: 2026-03-28 12:00\n") + kTenADay;
  CHECK(outcome(spring, handed_in("2026-03-29 12:30")) == "60 - 20");
  CHECK(outcome(std::string(kNewYork) + "late: {penalty: 10 %, per: 24 h}",
                handed_in("2026-11-01 19:30")) == "60 - 20");
}

TEST_CASE("times are instants, whichever way they are written") {
  const Policy policy = policy_of(kNewYork);
  CHECK(policy.due == 1793491200);
  CHECK(policy_of("due: 2026-11-01T00:00:00Z").due == policy.due);
  CHECK(policy_of("due: 2026-11-01 05:30 +05:30").due == policy.due);
  CHECK(policy_of("due: 2026-11-01 00:00\ntime_zone: UTC").due == policy.due);
  CHECK(policy_of("due: 31 Oct 2026 8:00 PM\ntime_zone: America/New_York").due == policy.due);
  CHECK(policy.zone.text_of(1793491200) == "2026-10-31T20:00:00-04:00");
  CHECK(policy.zone.text_of(1793491200 + 86400) == "2026-11-01T19:00:00-05:00");
  CHECK(lateness_of(policy, {.submitted_at = 1793491260}).seconds == 60);
  // Zone files list the changes of the clocks up to 2007 or 2037, and give a rule for the rest.
  CHECK(policy.zone.text_of(2224756800) == "2040-07-01T08:00:00-04:00");
  // This hour comes twice, and the student gets the earlier one.
  CHECK(lateness_of(policy, handed_in("2026-11-01 01:30")).seconds == 5 * 3600 + 1800);
}

TEST_CASE("a deadline needs an offset or a place") {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"due: 2026-03-01 23:59", "p.yaml:2: this time has no zone"},
           {"due: 2026-03-01 23:59 CST", "is no date and time"},
           {"due: 2026-03-01 23:59\ntime_zone: CST", "p.yaml:3: 'CST' is no IANA time zone"},
           {"due: 2026-03-01 23:59\ntime_zone: EST", "no IANA time zone"},
           {"due: 2026-03-01 23:59\ntime_zone: Europe/Nowhere", "no IANA time zone"},
           {"due: 2026-03-01\ntime_zone: UTC", "is no date and time"},
           {"due: 2026-02-30 12:00Z", "is no date and time"},
           {"due: 02/03/2026 12:00Z", "is no date and time"},
           {"due: 26-02-03 12:00Z", "is no date and time"},
           {"due: 2026-03-29 02:30\ntime_zone: Europe/Berlin", "the clocks change"},
           {"due: 2026-10-25 02:30\ntime_zone: Europe/Berlin", "the clocks change"},
           {kTenADay, "'due' is missing"},
           {std::string(kNewYork) + "grace: 15", "a whole number and a unit"},
           {std::string(kNewYork) + "late: {penalty: 110 %}", "up to 100 %"},
           {std::string(kNewYork) + "late: {penalty: -1}", "a number of credits"},
           {std::string(kNewYork) + "late: {penalty: 1, per: 0 h}", "above 0"},
           {std::string(kNewYork) + "extensions: {a: 2025-11-03 20:00}", "before `due`"},
           {"round_to: 0", "above 0"},
           {"deadline: tomorrow", "unknown key"}}) {
    CHECK_MESSAGE(contains(refusal_of(text), words), refusal_of(text));
  }
  CHECK_THROWS_AS(Policy::parse("format: 2", "p.yaml"), UsageError);
}

TEST_CASE("grace moves the deadline and each later step") {
  const std::string text = std::string(kNewYork) + kTenADay + "grace: 15 min";
  CHECK(outcome(text, handed_in("2026-10-31 20:15")) == "80 - 0");
  CHECK(outcome(text, handed_in("2026-10-31 20:16")) == "70 - 10");
  CHECK(outcome(text, handed_in("2026-11-01 20:15")) == "70 - 10");
}

TEST_CASE("a penalty has a base, a cap and a cutoff, and takes no more than there is") {
  const auto with = [](const std::string& late, const std::string& time, double raw = 80) {
    return outcome(kNewYork + ("late: " + late), handed_in(time), raw);
  };
  CHECK(with("{penalty: 10 %, per: 1 day, of: mark}", "2026-11-02 10:00") == "64 - 16");
  CHECK(with("{penalty: 0.5, per: 1 hour}", "2026-10-31 22:30") == "78.5 - 1.5");
  CHECK(with("{penalty: 25 %}", "2026-12-24 10:00") == "55 - 25");
  CHECK(with("{penalty: 10 %, per: 1 day, most: 30 %}", "2026-11-20 10:00") == "50 - 30");
  CHECK(with("{penalty: 10 %, per: 1 day}", "2026-11-02 10:00", 5) == "0 - 5");
  CHECK(with("{penalty: 1000000, per: 1 s}", "2036-11-02 10:00") == "0 - 80");
  CHECK(with("{cutoff: 2 days}", "2026-11-02 20:00") == "80 - 0");
  CHECK(with("{cutoff: 2 days}", "2026-11-02 20:01") == "0 - 80");
}

TEST_CASE("an extension is one student's, and holds for the team") {
  const std::string text =
      std::string(kNewYork) + kTenADay + "extensions: {a: 2 days, b: 2026-11-04 09:00}";
  intake::HandIn hand_in = handed_in("2026-11-02 20:00");
  CHECK(outcome(text, hand_in) == "80 - 0");
  hand_in.id = "c";
  CHECK(outcome(text, hand_in) == "60 - 20");
  hand_in.members = {{"a"}, {"b"}};
  hand_in.submitted_local = "2026-11-04 09:01";
  CHECK(outcome(text, hand_in) == "70 - 10");
}

TEST_CASE("an unknown time is for a person, until the policy gives the time") {
  const intake::HandIn flagged{.id = "a", .flagged_late = true};
  const std::string text = std::string(kNewYork) + kTenADay;
  CHECK(lateness_of(policy_of(text), flagged).undecided);
  CHECK_FALSE(lateness_of(policy_of(kNewYork), flagged).undecided);
  CHECK(lateness_of(policy_of(text), {.id = "a"}).undecided);
  CHECK(outcome(text + "submitted: {a: 2026-11-01 08:00}", flagged) == "70 - 10");
}

TEST_CASE("a mark is rounded once, half up, and never above the maximum") {
  CHECK(outcome("", {}, 1.005) == "1.01 - 0");
  CHECK(outcome("", {}, 2.0 / 3 * 3, 2) == "2 - 0");
  CHECK(outcome("round_to: 0.5", {}, 7.25) == "7.5 - 0");
  CHECK(outcome("round_to: 1", {}, 7.6, 7.75) == "7.75 - 0");
  CHECK(outcome("round_to: 1", {}, 7.25, 7.25) == "7.25 - 0");
  // Rounding the raw mark first, or the penalty, would give 9.
  CHECK(outcome(std::string(kNewYork) + "late: {penalty: 0.2}\nround_to: 1",
                handed_in("2026-11-01 08:00"), 8.6) == "8 - 0.2");
}

TEST_CASE("credits are plain decimal numbers") {
  CHECK(Credits::parse(" 33,3 ") == Credits{33'300'000});
  CHECK(Credits{100 * Credits::kOne}.text() == "100");
  CHECK(Credits{}.text() == "0");
  for (const char* text : {"", "x", "nan", "inf", "-1", "1e3", "1.5.2", "2 credits", "1000001"})
    CHECK_MESSAGE(!Credits::parse(text), text);
}
}  // TEST_SUITE("policy")

}  // namespace warpmark::gradebook
