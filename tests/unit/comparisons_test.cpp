#include <doctest/doctest.h>

#include <bit>
#include <cmath>

#include "marking/checks/check.hpp"
#include "marking/checks/reported.hpp"
#include "program_specs.hpp"
#include "support/text.hpp"

TEST_SUITE("comparisons") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

template <class T>
evidence::Run reporting(const char* type, const std::vector<T>& values) {
  evidence::Run run;
  run.reports["values.out"] =
      type + std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  return run;
}

evidence::Run floats(const std::vector<float>& values) { return reporting("f4", values); }

evidence::Run printing(const std::string& text) { return {{.output = text}}; }

/// "-" if they agree, and else all that the check says.
std::string judged(const std::string& check, const evidence::Run& own,
                   const evidence::Run& reference) {
  const ProgramSpec folder("toolchain: cpp, files: [a.cpp], harness: [h.cpp], cases: [{name: c}]",
                           check, {{"h.cpp", ""}});
  const spec::Assignment assignment = folder.load();
  const spec::Program& program = *assignment.parts[0].program;
  const std::vector<evidence::Run> runs{own};
  const std::vector<checks::Trial> trials{{program, program.cases[0], {}, runs, &reference}};
  std::vector<checks::Observation> seen;
  checks::make_checks(assignment, assignment.parts[0]).on_runs[0].judge(trials, seen);
  if (seen.empty()) return "-";
  return join({seen[0].message, seen[0].expected, seen[0].observed}, " | ");
}

std::string results(const evidence::Run& own, const evidence::Run& reference) {
  return judged("{kind: results, tolerance: 1e-3}", own, reference);
}

std::string output(const std::string& own, const std::string& reference) {
  return judged("{kind: output, tolerance: 1e-3}", printing(own), printing(reference));
}

}  // namespace

TEST_CASE("results are right within the tolerance, and whole numbers only if equal") {
  CHECK(results(floats({1.0005F, -0.0F, INFINITY}), floats({1, 0, INFINITY})) == "-");
  CHECK(contains(results(floats({1, 2.01F}), floats({1, 2})),
                 "[1] 2, within 0.001 of the value | [1] 2.01"));
  CHECK(results(floats({1e30F}), floats({INFINITY})) != "-");
  CHECK(results(floats({1e-9F}), floats({0})) != "-");
  CHECK(judged("{kind: results, absolute: 1e-6}", floats({1e-9F}), floats({0})) == "-");
  constexpr int64_t kLarge = int64_t{1} << 60;
  CHECK(results(reporting<int64_t>("i8", {kLarge + 1}), reporting<int64_t>("i8", {kLarge})) != "-");
  CHECK(checks::reported_numbers(reporting<int16_t>("i2", {-3, 4}), "out") ==
        std::vector{-3.0, 4.0});
}

TEST_CASE("NaN, poison, a short result and none at all never pass") {
  const evidence::Run right = floats({1, 2});
  CHECK(contains(judged("{kind: results, tolerance: 1e30}", floats({1, NAN}), right), "[1] NaN"));
  CHECK(
      contains(results(floats({1, std::bit_cast<float>(0x7FA5A5A5)}), right), "was never written"));
  CHECK(contains(results(floats({1}), right), "wrong length. | 2 values | 1 value"));
  CHECK(contains(results({}, right), "ended before the harness had any result"));
  CHECK(contains(results(reporting<float>("x0", {1, 2}), right), "wrong length"));
  evidence::Run failed = right;
  failed.reports["failure.out"] = "it is not sorted\n";
  CHECK(contains(results(failed, right), "it is not sorted."));
}

TEST_CASE("a run whose harness never finished has not passed, on any rank") {
  const auto with_marks = [](const char* marks) {
    evidence::Run run = floats({1});
    run.reports["harness"] = marks;
    return run;
  };
  CHECK(results(with_marks("()()"), with_marks("(())")) == "-");
  CHECK(contains(results(with_marks("(()"), with_marks("(())")), "had finished"));
  CHECK(results(with_marks("("), with_marks("(")) == "-");
  const std::string released = "{kind: results, without_reference: true}";
  CHECK(judged(released, with_marks("()"), {}) == "-");
  CHECK(contains(judged(released, with_marks("("), {}), "had finished"));
}

TEST_CASE("a check may compare some of the reports only") {
  evidence::Run own = floats({1});
  own.reports["values.rank 3"] = own.reports["values.out"];
  CHECK(contains(results(own, floats({1})), "'rank 3', where none should be"));
  CHECK(judged("{kind: results, reports: ['o*']}", own, floats({1})) == "-");
}

TEST_CASE("nothing is held against a reference that fails") {
  evidence::Run crashed = floats({1});
  crashed.outcome.status = 1;
  for (const evidence::Run& reference : {floats({NAN}), evidence::Run(), crashed})
    CHECK(results(reference, reference).starts_with("Not run: the reference solution fails"));
  CHECK(output("nan", "nan").starts_with("Not run"));
  CHECK(output("", " \n").starts_with("Not run"));
}

TEST_CASE("output is compared by numbers, words and signs") {
  CHECK(output("sum=3.5001,info\r\n+1e2", "sum = 3.5, info 100.0\n") == "-");
  CHECK(output("It is 1.0.", "It is 1.") == "-");
  CHECK(output("007 -0", "7 0") == "-");
  CHECK(contains(output("a\n1000001", "a\n1000000"), "'1000000' in line 2 | '1000001' in line 2"));
  CHECK(output("9007199254740993", "9007199254740992") != "-");
  CHECK(output("-3.5", "3.5") != "-");
  CHECK(output("nan", "3.5") != "-");
  CHECK(output("1e999", "0.0") != "-");
  CHECK(output("total 1", "sum 1") != "-");
  CHECK(contains(output("1 2", "1 2 3"), "'3' in line 1 | nothing more"));
  const std::string numbers = "{kind: output, numbers_only: true}";
  CHECK(judged(numbers, printing("Summe: 1."), printing("the sum is 1")) == "-");
  CHECK(judged(numbers, printing("nan 1"), printing("1")) != "-");
}

}  // TEST_SUITE("comparisons")
