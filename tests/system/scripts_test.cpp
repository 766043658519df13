#include <doctest/doctest.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "lab.hpp"
#include "support/text.hpp"

TEST_SUITE("scripts") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const Files kWork{{"main.cpp", "#include <stdio.h>\nint main() { puts(\"error: 0.25\"); }"}};

std::string part_with(const std::string& checks) {
  return "program: {toolchain: cpp, files: [main.cpp], arguments: [n], cases: [{name: one, "
         "arguments: {n: 7}}]}\n"
         "checks: [" +
         checks + "]\n";
}

result::Part on_paper(const std::string& script) {
  return Lab("checks: [{kind: script, run: sh check.sh, credits: 10, cpu_time: 1 s}]",
             {{"check.sh", script}})
      .mark({{"essay.txt", "three short words"}});
}

}  // namespace

TEST_CASE("an interpreter behind a version manager's shim is found") {
  const Folder home({{".toolenv/shims/ownsh", "#!/bin/sh\nexit 9\n"},
                     {".toolenv/bin/toolenv", "#!/bin/sh\necho /bin/sh\n"}});
  for (const char* file : {".toolenv/shims/ownsh", ".toolenv/bin/toolenv"})
    fs::permissions(home.path() / file, fs::perms::owner_all);
  const Lab lab("checks: [{kind: script, run: ownsh check.sh, credits: 10}]",
                {{"check.sh", R"(echo '{"format": 1, "findings": []}')"}});
  const Command checked =
      test::warpmark({"check", lab.string(), Folder(kWork).string()},
                     fmt::format("PATH={}/.toolenv/shims:\"$PATH\"", home.string()));
  CHECK_MESSAGE(checked.status == 0, checked.output);
}

TEST_CASE("a script reads the evidence, and gives credits with a reason") {
  const Lab lab(part_with("{kind: script, run: ./check.sh, credits: 4, settings: {most: 3}}"),
                {{"check.sh", R"(#!/bin/sh
evidence=$(cat)
for word in '"stdout":"error: 0.25' '"n":7' '"most":"3"' '"format":1'; do
  case $evidence in *"$word"*) ;; *) exit 1 ;; esac
done
echo '{"format": 1, "credits": 1, "findings": [{"code": "rough", "message": "Too rough.", "case": "one", "file": "main.cpp", "line": 2}]}')"}});
  const result::Part marks = lab.mark(kWork);
  REQUIRE(score_and_verdict(marks) == "7 rough");
  CHECK(contains(marks.findings[0].source, "puts"));
}

TEST_CASE("a script's codes cost their deductions") {
  const Lab lab(
      part_with("{kind: script, run: sh check.sh, codes: wrong-output}"),
      {{"check.sh",
        R"(echo '{"format": 1, "findings": [{"code": "wrong-output", "message": "No."}]}')"}});
  CHECK(score_and_verdict(lab.mark(kWork)) == "0 wrong-output");
}

TEST_CASE("a script that fails costs nothing, and its error is told") {
  CHECK(score_and_verdict(on_paper(
            R"(grep -q short /evidence/submission/essay.txt && echo '{"format": 1}')")) == "10 -");
  const std::map<std::string, std::string> failures{
      {"echo broken >&2; exit 3", "broken"},
      {"echo right", "no verdict"},
      {R"(echo '{"format": 1, "credits": 11}')", "has 10 to give"},
      {R"(echo '{"format": 1, "credits": 3}')", "no finding"},
      {"cat " + source_path("reference/gpus/answers.yaml").string(), "answers.yaml"},
      {"i=0; while [ $i -lt 90000000 ]; do i=$((i + 1)); done", "CPU time"}};
  for (const auto& failure : failures) {
    const result::Part marks = on_paper(failure.first);
    CAPTURE(failure.first);
    REQUIRE(score_and_verdict(marks) == "0 - not-run");
    CHECK(marks.pending() == 10);
    CHECK(contains(marks.not_run[0].message, failure.second));
    CHECK(marks.not_run[0].for_student.hides_message);
  }
}

TEST_CASE("only a public script is released") {
  const Lab lab(part_with("{kind: script, run: sh open.sh, credits: 1, public: true}, {kind: "
                          "script, run: sh closed.sh, credits: 2}"),
                {{"open.sh", R"(echo '{"format": 1}')"}, {"closed.sh", "echo the trick"}});
  const Folder out;
  REQUIRE(test::warpmark({"release", lab.string(), "--out", out.string(), "--practice"}).status ==
          0);
  CHECK(fs::exists(out.path() / "open.sh"));
  CHECK_FALSE(contains(everything_in(out.path()), "closed.sh"));
  CHECK(score_and_verdict(
            mark_part("1", Folder(kWork).path(), true, spec::load_assignment(out.string()))) ==
        "8 - review marked-later");
}

TEST_CASE("a condition reads a printed value") {
  const auto marked = [](const std::string& condition) {
    return Lab(part_with("{kind: assert, credits: 3, printed: {error: 'Error:'}, holds: " +
                         condition + "}"))
        .mark(kWork);
  };
  CHECK(score_and_verdict(marked("error < 2 / n")) == "10 -");
  const result::Part failed = marked("error < 1 / n");
  REQUIRE(score_and_verdict(failed) == "7 assertion-failed");
  CHECK(contains(failed.findings[0].observed, "error = 0.25"));
}

TEST_CASE("rules on calls are judged from what was built") {
  const Lab lab(part_with("{kind: uses, forbid: {calls: [qsort, 'std::sort']}}"));
  const std::string head =
      "#include <stdlib.h>\n#include <algorithm>\nint main(int n, char** words) {\n";
  CHECK(score_and_verdict(
            lab.mark({{"main.cpp", head + "#if 0\nqsort();\n#endif\n// std::sort\n}"}})) == "10 -");
  const result::Part marks = lab.mark({{"main.cpp", head + "std::sort(words, words + n);\n}"}});
  REQUIRE(score_and_verdict(marks) == "0 forbidden-call");
  CHECK(marks.findings[0].line == 4);
}

}  // TEST_SUITE("scripts")
