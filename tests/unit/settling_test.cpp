#include <doctest/doctest.h>

#include <algorithm>
#include <deque>

#include "marking/benchmark/trial.hpp"
#include "marking/checks/check.hpp"
#include "marking/checks/settling.hpp"
#include "program_specs.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

TEST_SUITE("settling") {

using namespace warpmark;
using namespace warpmark::test;
using checks::Observation;

namespace {

/// A part's cases, in which faults can be claimed without running anything.
class Marking {
 public:
  explicit Marking(const spec::Part& part) : part_(part) {
    for (const spec::Case& test_case : part.program->cases)
      trials.emplace_back(*part.program, test_case, test_case.draw(0), runs_);
  }

  Observation fault(size_t in_case, const std::string& code,
                    const std::vector<std::string>& causes = {},
                    const std::string& hint = "") const {
    return {.trial = &trials.at(in_case), .code = code, .follows_from = causes, .hint = hint};
  }

  result::Part of(const std::vector<Observation>& observations) const {
    result::Part marks{part_.id, part_.title, part_.credits};
    checks::settle(*part_.program, observations, {}, marks);
    return marks;
  }

  /// "code credits" for each finding.
  std::string bill(const std::vector<Observation>& observations) const {
    std::vector<std::string> items;
    for (const result::Finding& finding : of(observations).findings)
      items.push_back(finding.code + " " + std::to_string(static_cast<int>(finding.credits)));
    return join(items, ", ");
  }

  std::deque<checks::Trial> trials;

 private:
  const spec::Part& part_;
  std::vector<evidence::Run> runs_{1};
};

enum Cases { kPlain, kOdd, kHidden };

const Marking& sample() {
  static const Folder folder(Files{{"assignment.yaml", R"(
format: 1
name: sample
title: Sample
machines: {card: a40}
parts:
  - id: 1
    title: One
    credits: 30
    checks: [{kind: safe-kernels}]
    program:
      machine: card
      cases: [{name: plain}, {name: odd, failures_count_as: some-sizes}, {name: secret, hidden: true}]
      deductions:
        wrong-result: 12
        wrong-output: 5
        out-of-bounds: {credits: 4, hint: See slide 4.}
        misaligned: {credits: 4, hint: See slide 5.}
        some-sizes: {credits: 8, meaning: Odd sizes fail., hint: Round up.}
        others: 6
)"}});
  static const spec::Assignment assignment = spec::load_assignment(folder.string());
  static const Marking marking(assignment.parts[0]);
  return marking;
}

/// Faults with the part's own codes, of which each may follow from any before it in a drawn order.
std::vector<Observation> drawn_faults(const Marking& marking, std::vector<std::string> codes,
                                      uint64_t seed) {
  const auto below = [&](size_t end) { return (seed = scramble(seed + 1)) % end; };
  for (size_t i = 1; i < codes.size(); ++i) std::swap(codes[i], codes[below(i + 1)]);
  codes.resize(std::min<size_t>(codes.size(), 5));
  std::vector<Observation> faults;
  while (faults.size() < 6) {
    const size_t own = below(codes.size());
    Observation& fault =
        faults.emplace_back(marking.fault(below(marking.trials.size()), codes[own]));
    fault.keeps_code = below(4) == 0;
    for (size_t cause = 0; cause < own; ++cause) {
      // A benchmark's giving up is no fault, and has a test of its own.
      const bool gives_up = fault.trial->program.place.find("workload") != nullptr &&
                            std::ranges::count(benchmark::reasons_to_give_up(), codes[cause]) > 0;
      if (below(2) == 0 && !gives_up) fault.follows_from.push_back(codes[cause]);
    }
  }
  return faults;
}

void expect_no_fault_pays(const Marking& marking, const std::vector<Observation>& faults) {
  std::vector<double> scores;
  for (size_t set = 0; set < size_t{1} << faults.size(); ++set) {
    std::vector<Observation> chosen;
    double least_without_one = 1e9;
    for (size_t i = 0; i < faults.size(); ++i) {
      if ((set >> i & 1) == 0) continue;
      chosen.push_back(faults[i]);
      least_without_one = std::min(least_without_one, scores[set ^ size_t{1} << i]);
    }
    if (scores.emplace_back(marking.of(chosen).score()) > least_without_one)
      FAIL(marking.bill(chosen), " leaves more than ", least_without_one, " in the set ", set);
  }
}

}  // namespace

TEST_CASE("in no bundled assignment does a further fault raise a mark") {
  int programs = 0;
  for (const char* name : {"gpus", "cuda-memory", "openmp", "mpi", "portability", "distributed"}) {
    const spec::Assignment assignment = spec::load_assignment(name);
    for (const spec::Part& part : assignment.parts) {
      if (!part.program) continue;
      ++programs;
      std::set<std::string> codes;
      for (const checks::ProgramCheck& check : checks::make_checks(assignment, part).on_runs)
        codes.insert(check.codes.begin(), check.codes.end());
      for (const spec::Case& test_case : part.program->cases)
        codes.erase(test_case.failures_count_as);
      const Marking marking(part);
      for (uint64_t seed = 0; seed < 60; ++seed) {
        INFO(std::string(name), " ", part.id, ", seed ", seed);
        expect_no_fault_pays(marking, drawn_faults(marking, {codes.begin(), codes.end()}, seed));
      }
    }
  }
  CHECK(programs >= 16);
}

TEST_CASE("a cause is the one finding, and costs as much as what it excuses") {
  const Marking& m = sample();
  const Observation stray = m.fault(kPlain, "out-of-bounds");
  const Observation wrong = m.fault(kPlain, "wrong-result", {"out-of-bounds", "data-race"});
  CHECK(m.bill({stray}) == "out-of-bounds 4");
  CHECK(m.bill({wrong, stray}) == "out-of-bounds 12");
  CHECK(contains(m.of({wrong, stray}).findings[0].message, "covers wrong-result"));
  CHECK(m.bill({stray, m.fault(kPlain, "data-race"), wrong}) == "out-of-bounds 6, data-race 6");
  CHECK(m.bill({stray, wrong, m.fault(kPlain, "wrong-output", {"out-of-bounds"})}) ==
        "out-of-bounds 17");
  CHECK(m.bill({wrong, m.fault(kPlain, "data-race", {"misaligned"})}) == "data-race 12");
  Observation sign = wrong;
  sign.is_symptom = true;
  CHECK(m.bill({stray, sign}) == "out-of-bounds 4");
}

TEST_CASE("a benchmark that finds its own fault may give up at no further cost") {
  const Marking m(*gpus().part("4"));
  Observation gave_up = m.fault(0, "crashed", benchmark::reasons_to_give_up());
  gave_up.excused_by = gave_up.follows_from;
  CHECK(m.bill({gave_up, m.fault(0, "wrong-result")}) == "wrong-result 8");
  CHECK(m.bill({gave_up}) == "crashed 20");
}

TEST_CASE("a failure in one case costs no more than the same in all") {
  const Marking& m = sample();
  const Observation stray = m.fault(kOdd, "out-of-bounds");
  const Observation wrong = m.fault(kOdd, "wrong-result", {"out-of-bounds"});
  CHECK(m.bill({stray}) == "some-sizes 4");
  CHECK(m.bill({stray, wrong}) == "some-sizes 8");
  CHECK(m.bill({stray, m.fault(kPlain, "out-of-bounds")}) == "out-of-bounds 4");
  CHECK(m.bill({stray, wrong, m.fault(kPlain, "out-of-bounds")}) == "out-of-bounds 8");
}

TEST_CASE("the hint is the mistake's own, with the instructor's, and hides a hidden case") {
  const Marking& m = sample();
  const auto hint = [&](size_t in_case, const char* code, const char* own) {
    return m.of({m.fault(in_case, code, {}, own)}).findings.at(0).hint;
  };
  CHECK(hint(kPlain, "data-race", "Wait.") == "Wait.");
  CHECK(hint(kPlain, "out-of-bounds", "Mind the pitch.") == "Mind the pitch. See slide 4.");
  CHECK(hint(kOdd, "data-race", "Wait.") == "Wait.");
  CHECK(hint(kOdd, "misaligned", "Cast less.") == "Cast less. See slide 5. Round up.");
  CHECK(hint(kOdd, "wrong-result", "") == "Round up.");
  CHECK(hint(kHidden, "out-of-bounds", "The pitch is 4096.") == "See slide 4.");
}

}  // TEST_SUITE("settling")
