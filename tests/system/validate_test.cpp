#include "authoring/validate.hpp"

#include <doctest/doctest.h>

#include "new_assignment.hpp"
#include "support/text.hpp"

TEST_SUITE("validate") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

Command validate(const NewAssignment& assignment, const std::string& part) {
  return test::warpmark({"validate", assignment.folder(), "--quick", "--part", part});
}

void expect(const Command& command, int status, const std::vector<std::string>& texts) {
  CAPTURE(command.output + command.errors);
  CHECK(command.status == status);
  for (const std::string& text : texts)
    CHECK_MESSAGE(contains(command.output + command.errors, text), text);
}

}  // namespace

TEST_CASE_FIXTURE(NewAssignment, "a key that differs from the reference's answer is found") {
  edit("assignment.yaml", "3 * elements", "4 * elements");
  expect(validate(*this, "1"), 1,
         {"✗ Part 1: the reference earns all 4 credits", "at answers.yaml:2"});
}

TEST_CASE_FIXTURE(NewAssignment, "a template that holds an answer is found") {
  write("template/answers.yaml", "1c: memory\n");
  expect(validate(*this, "1"), 1, {"✗ Part 1: the template", "It earns 1 of 4 credits"});
}

TEST_CASE_FIXTURE(NewAssignment, "a mistake that gives the key on some variant is named with it") {
  edit("assignment.yaml", "from: 1e8, to: 9e8, step: 1e7", "one_of: [2e8, 3e8]");
  edit("assignment.yaml", "mistakes:\n",
       "mistakes:\n      - {code: square, says: No., gives: {1a: key * elements / 3e8}}\n");
  expect(validate(*this, "1"), 1,
         {"the mistake square earns full credits", "It gives 3.6 GB for 1a", "with elements = 3"});
}

TEST_CASE_FIXTURE(NewAssignment, "a key that is not finite on some variant is found") {
  edit("assignment.yaml", "from: 1e8, to: 9e8, step: 1e7", "one_of: [2e8, 3e8]");
  edit("assignment.yaml", "elements * float", "elements * float * 1e8 / (3e8 - elements)");
  expect(validate(*this, "1"), 1, {"✗ The key is accepted", "--student student"});
}

TEST_CASE_FIXTURE(NewAssignment, "a solution has to get exactly its findings") {
  edit("solutions.yaml", "[store-forgotten]", "[wrong-value]");
  expect(validate(*this, "1"), 1,
         {"It gets store-forgotten", "It does not get wrong-value.", "solutions.yaml:5"});
}

TEST_CASE_FIXTURE(NewAssignment, "an edit has to fit exactly one place") {
  edit("solutions.yaml", "replace: 2.4 GB", "replace: 2.5 GB");
  expect(validate(*this, "1"), 2, {"solutions.yaml:9: this text is not in answers.yaml"});
  edit("solutions.yaml", "replace: 2.5 GB", "replace: '4'");
  expect(validate(*this, "1"), 2, {"more than once"});
}

TEST_CASE_FIXTURE(NewAssignment, "a placeholder that cannot be filled in is found") {
  edit("handout/handout.md", "{{ elements }}", "{{ elemnts }}");
  expect(validate(*this, "1"), 2, {"handout.md:10:", "Did you mean 'elements'?"});
}

TEST_CASE_FIXTURE(NewAssignment, "what needs a missing toolchain is listed as skipped") {
  move_to_the_host();
  write("toolchains/rare.yaml",
        "format: 1\ncompiler: no-such-compiler\ninstall: Install rare-cc.\n");
  edit("assignment.yaml", "toolchain: cpp", "toolchain: rare");
  expect(validate(*this, "2"), 0, {"– Part 2: the reference", "skipped: ", "Install rare-cc."});
  CHECK(test::warpmark({"validate", folder(), "--part", "2", "--strict"}).status == 3);
}

TEST_CASE_FIXTURE(NewAssignment, "the reference is built once for all solutions") {
  move_to_the_host();
  std::vector<std::string> steps;
  pipeline::Options options{.parts = {"2"}, .assignment_argument = folder()};
  options.progress = [&](const std::string& step) {
    if (contains(step, "building")) steps.push_back(step.substr(0, step.find(':')));
  };
  for (const authoring::Claim& claim : authoring::validate(options, {}))
    CHECK_MESSAGE(claim.problems.empty(), claim.title);
  CHECK(join(steps, ", ") == "the reference, the template, 'adds nothing'");
}

TEST_CASE_FIXTURE(NewAssignment,
                  "a program's faults leave the credits of its part's questions alone") {
  move_to_the_host();
  edit("assignment.yaml", "    credits: 6\n",
       "    credits: 8\n    questions: [{id: 2a, title: One, credits: 2, key: 1}]\n");
  const Folder work(Files{{"answers.yaml", "2a: 1\n"}});
  CHECK(mark_part("2", work.path(), true, spec::load_assignment(folder())).score() == 2);
}

}  // TEST_SUITE("validate")
