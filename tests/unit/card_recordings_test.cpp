#include <doctest/doctest.h>

#include <algorithm>

#include "recorded_trials.hpp"
#include "support/text.hpp"

// The checks of --device gpu, on what the tests with the label gpu recorded on an H100.
TEST_SUITE("card_recordings") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const fs::path kRecordings = source_path("tests/data/h100-runs");

std::string messages_of(const result::Part& marks) {
  std::string text;
  for (const auto* list : {&marks.findings, &marks.reviews, &marks.notes}) {
    for (const result::Finding& finding : *list)
      text += join({finding.message, finding.expected, finding.observed + "\n"}, " | ");
  }
  return text;
}

struct Timed : TimedSpec {
  explicit Timed(const std::string& name)
      : recorded(kRecordings / "variants" / (name + ".gz"), assignment) {}

  /// Makes the kernel of one round take so many times as long.
  void stretch(size_t round, double factor) const {
    for (auto& [launch, replay] : recorded.timed_runs.at(round)->measurement->replays) {
      for (double& seconds : replay.seconds) seconds *= factor;
    }
  }

  spec::Assignment assignment = load();
  RecordedTrials recorded;
};

}  // namespace

TEST_CASE("the classes get the verdicts of the virtual GPU") {
  size_t count = 0;
  for (fs::path file : regular_files(kRecordings)) {
    if (file.parent_path() == "variants") continue;
    const RecordedTrials recorded(kRecordings / file, gpus());
    const result::Part marks = recorded.marks();
    const std::string name = file.replace_extension();
    INFO(name, ": ", messages_of(marks));
    CHECK(verdict_of(marks) ==
          expected_verdict(name, std::ranges::none_of(recorded.trials, &checks::Trial::is_large)));
    ++count;
  }
  CHECK(count >= 25);
}

TEST_CASE("so do programs that the virtual GPU refuses, and those that are timed") {
  const TimedSpec copy;
  const spec::Assignment timed = copy.load();
  for (const Variant& variant : card_variants()) {
    const result::Part marks = RecordedTrials(kRecordings / "variants" / (variant.name + ".gz"),
                                              variant.is_timed ? timed : gpus())
                                   .marks();
    INFO(variant.name, ": ", messages_of(marks));
    CHECK(verdict_of(marks) == variant.verdict);
  }
}

TEST_CASE("a speed is judged against the limit, and shown with the energy") {
  const Timed fast("fast");
  CHECK_FALSE(fast.recorded.want_another_round());
  CHECK(contains(messages_of(fast.recorded.marks()), "of the reference's bandwidth"));
  CHECK(contains(messages_of(fast.recorded.marks()), " J during"));
  for (const auto& [factor, verdict] : {std::pair(1.08, "-"), {1.06, "too-slow"}}) {
    for (size_t round = 0; round < fast.recorded.timed_runs.size(); ++round)
      fast.stretch(round, factor);
    CHECK(verdict_of(fast.recorded.marks()) == verdict);
  }
  CHECK(fast.recorded.marks().score() == 27);
}

TEST_CASE("noisy rounds ask for more, and then for a marker") {
  const Timed fast("fast");
  for (size_t round = 0; round < fast.recorded.timed_runs.size(); ++round)
    fast.stretch(round, 2 + static_cast<double>(round));
  CHECK(fast.recorded.want_another_round());
  CHECK(verdict_of(fast.recorded.marks()) == "- review:too-slow");
  CHECK(contains(messages_of(fast.recorded.marks()), "too noisy"));
}

TEST_CASE("on a busy card even a slow kernel goes to review") {
  const Timed slow("strided");
  slow.recorded.timed_runs.at(1)->measurement->busy = "it is in use by 1 other program";
  CHECK_FALSE(slow.recorded.want_another_round());
  const result::Part marks = slow.recorded.marks();
  CHECK(verdict_of(marks) == "- review:too-slow");
  CHECK(marks.pending() == 3);
  CHECK(contains(messages_of(marks), "1 other program"));
}

TEST_CASE("a spec cannot let a wrong kernel earn more than a slow one") {
  const auto error_after = [](const std::string& from, const std::string& to) -> std::string {
    const TimedSpec copy;
    copy.edit("gpus/4-benchmark.yaml", from, to);
    const Command check =
        test::warpmark({"check", copy.assignment(), copy.path().string(), "--part", "1"});
    CHECK(check.status == 2);
    return check.errors;
  };
  CHECK(contains(error_after("too-slow: {credits: 3", "too-slow: {credits: 7"),
                 "at least the 7 credits"));
  CHECK(contains(error_after("  - kind: elementwise-kernel\n", ""), "elementwise-kernel"));
  CHECK(contains(error_after("bandwidth: 90 %", "bandwidth: 110 %"), "itself fails"));
  CHECK(contains(error_after("bandwidth: 90 %", "bandwidth: 90 %, time: 1.1"), "either"));
  CHECK(contains(error_after("section: upload", "section: uplod"), "'upload'"));
}

}  // TEST_SUITE("card_recordings")
