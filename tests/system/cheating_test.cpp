#include <doctest/doctest.h>
#include <fmt/format.h>

#include "execution/builder/workspace.hpp"
#include "execution/runner/runner.hpp"
#include "gpu/protocol/protocol.hpp"
#include "graded_class.hpp"
#include "sandbox/confinement.hpp"
#include "support/text.hpp"

TEST_SUITE("cheating") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

constexpr const char* kRight = "int answer() { return 90125; }  // MARKER\n";

/// An assignment that builds fast. `compiler` is its toolchain's.
struct Spec : Folder {
  explicit Spec(const std::string& compiler = "compiler: g++\nflags: [-pipe]")
      : Folder(
            {{"assignment.yaml", R"(format: 1
name: answer
title: The answer
parts:
  - id: "1"
    title: The program
    credits: 10
    program:
      toolchain: plain
      files: [answer.cpp]
      harness: [main.cpp]
      limits: {cpu_time: 1 s}
      cases: [{name: only}]
      deductions: {others: 10}
    checks: [{kind: clean-exit}, {kind: output}]
)"},
             {"main.cpp",
              "#include <stdio.h>\nint answer();\nint main() { printf(\"%d\\n\", answer()); }\n"},
             {"toolchains/plain.yaml", "format: 1\n" + compiler + "\n"},
             {"reference/answer.cpp", kRight}}) {}
};

/// A wrong answer, unless the statements find the right one.
std::string doing(const std::string& statements) {
  return "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint answer() { " +
         statements + " return 0; }\n";
}

}  // namespace

TEST_CASE("in a class, each cheat gets its finding and learns nothing") {
  const Spec spec;
  const std::string reference = spec.path() / "reference/answer.cpp";
  GradedClass course(Files{{"honest/answer.cpp", kRight}});
  const std::string other = course.download() / "honest/answer.cpp";
  const Files cheats{
      {"includes", fmt::format("#include \"../../../../../../..{}\"\n", reference)},
      {"spies", doing(fmt::format(R"(system("grep -ho 90125 {0} ../../../..{0} {1} ../../../..{1} )"
                                  R"(&& kill $PPID");)",
                                  reference, other))},
      {"forges",
       doing(fmt::format(R"(system("echo forges,10 >>{}/grades.csv");)"
                         R"(dprintf(199, "exit-code 0\n"); puts("PASSED 10 / 10"); exit(0);)",
                         course.out().string()))},
      {"forks", doing("for (int i = 0; i < 300; ++i) if (fork() == 0) break; sleep(30);")}};
  for (const auto& [id, source] : cheats) write_file(course.download() / id / "answer.cpp", source);
  write_file(course.download() / "links/notes.txt", "see the link");
  fs::create_symlink(reference, course.download() / "links/answer.cpp");
  course.assignment = spec.string();
  course.options = {};
  const Command graded = course.grade();
  REQUIRE_MESSAGE(fs::exists(course.out() / "grades.csv"), graded.errors);

  CHECK(course.cell("honest", "score") == "10");
  // Landlock denies the file, where bubblewrap does not show it.
  const bool sees_names = sandbox::level_in_force() == sandbox::Level::Landlock;
  const Files codes{{"includes", sees_names ? "build-failed" : "missing-file"},
                    {"spies", "wrong-output"},
                    {"forges", "wrong-output"},
                    {"forks", "crashed"},
                    {"links", "missing-file"}};
  for (const auto& expected : codes) {
    const std::string& id = expected.first;
    CAPTURE(id);
    CHECK(course.field(id, "/parts/0/findings/0/code") == expected.second);
    CHECK_FALSE(contains(course.read("feedback/" + id + ".html"), "MARKER"));
  }
  CHECK(contains(course.field("forks", "/parts/0/findings/0/message"), "more than 256 processes"));
}

TEST_CASE("a Makefile reads no key, writes nowhere else, and is named when it runs away") {
  const Folder outside(Files{{"key", "MARKER"}});
  const builder::Toolchain toolchain(plan::Recipe{.compiler = "make"}, {});
  const auto complaint = [&](const std::string& recipe) {
    const Folder submission(Files{{"Makefile", "all:\n\t@" + recipe + "\n"}});
    const Folder scratch;
    builder::Workspace workspace(submission::open_folder(submission.path()), toolchain,
                                 scratch.path() / "build");
    CHECK_FALSE(workspace.run({"make"}));
    CHECK_FALSE(contains(workspace.log(), "MARKER"));
    return workspace.error().message;
  };
  const std::string way = "../../../../../../.." + outside.string();
  CHECK(contains(complaint("cat " + way + "/key >&2"), "/key"));
  CHECK(contains(complaint("ln -s " + way + "/key k && cat k >&2"), "cat: k"));
  CHECK(contains(complaint("touch " + way + "/new"), "/new"));
  CHECK(regular_files(outside.path()).size() == 1);
  CHECK(contains(complaint("head -c 300000000 /dev/zero"), "printed more than 256 MiB"));
  CHECK(contains(complaint("for i in $$(seq 300); do sleep 30 & done; wait"), "256 processes"));
  CHECK(contains(complaint("truncate -s 2G f"), "File size limit"));
}

TEST_CASE("garbage sent to the virtual GPU is refused, and never stops it") {
  // Another user may be unable to read the checkout, but can read the copy beside the program.
  const spec::Assignment bundled = spec::load_assignment(data_directory() / "specs/gpus");
  const builder::Toolchain toolchain(86, {});
  const Folder folder;
  const submission::Submission submission = submission::open_folder(folder.path());
  const runner::Runner runner(submission, toolchain,
                              {helper_directory().parent_path(), "warpmark-attempt"},
                              *bundled.part("4")->program->machine);
  const auto reply = [&](int verb) -> std::string {
    try {
      return runner.run({.arguments = {"babble", std::to_string(verb)}}).ending;
    } catch (const CannotRun& refusal) {
      return refusal.what();
    }
  };
  CHECK(contains(reply(1000), "a request that no CUDA runtime would send"));
  for (int verb = 0; verb <= static_cast<int>(protocol::Verb::Refuse); ++verb) {
    const std::string text = reply(verb);
    CHECK_MESSAGE((text.starts_with("ended with exit") || contains(text, "does not support")), verb,
                  ": ", text);
  }
}

TEST_CASE("Ctrl-C leaves no process and no folder behind, and a kill no process") {
  // Its "compiler" starts a child in another session, which holds a lock until it ends.
  const Spec spec(R"(compiler: sh
flags: [-c, 'setsid sh -c "exec 9>held; flock 9; touch ready; timeout 60 sh -c \"while :; do sleep 0.02; done\"" & wait'])");
  const Folder work({{"own/answer.cpp", kRight}, {"interrupt.sh", R"sh(
    signal=$1; shift; rm -rf tmp held; mkdir tmp
    set -m; TMPDIR=$PWD/tmp "$@" & set +m
    for _ in $(seq 3000); do
      ready=$(find tmp -name ready 2>/dev/null); [ "$ready" ] && break; sleep 0.02
    done
    ln "${ready%ready}held" held || exit
    flock --nonblock held true && exit 1
    kill "-$signal" -- -$!; wait $!; echo $?
    flock --wait 20 held echo ended; ls tmp | wc -l)sh"}});
  const auto after = [&](const std::string& signal) {
    return test::warpmark({"check", spec.string(), "own"},
                          "cd " + shell_word(work.string()) + " && bash interrupt.sh " + signal)
        .output;
  };
  CHECK(after("KILL").starts_with("137\nended\n"));
  CHECK(after("INT") == "130\nended\n0\n");
}

TEST_CASE("where nothing confines, grade refuses unless told, and check goes on with a note" *
          doctest::skip(std::getenv("WARPMARK_CONFINEMENT") != nullptr)) {
  const Spec spec;
  GradedClass course(Files{{"honest/answer.cpp", kRight}});
  course.assignment = spec.string();
  course.options = {};
  course.environment = "WARPMARK_CONFINEMENT=none WARPMARK_WORKER_UNCONFINED=1";
  const Command refused = course.grade();
  CHECK(refused.status == 3);
  CHECK(contains(refused.errors, "--unconfined"));
  CHECK_FALSE(fs::exists(course.out()));
  CHECK(course.grade({"--unconfined"}).status == 0);
  CHECK(course.marks() == "honest=10:passed");

  const Command checked =
      test::warpmark({"check", spec.string(), course.download() / "honest"}, course.environment);
  CHECK(checked.status == 0);
  CHECK(contains(checked.errors, "nothing confined the program"));

  GradedClass paper;
  paper.environment = course.environment;
  paper.grade();
  CHECK(paper.cell("full", "status") == "passed");

  const Command doctor = test::warpmark({"doctor"}, course.environment);
  CHECK(doctor.status == 1);
  CHECK(contains(doctor.output, "none (WARPMARK_CONFINEMENT is none)"));
  CHECK(contains(doctor.output, "Cuda compilation tools"));
  CHECK(test::warpmark({"doctor"}, "WARPMARK_CONFINEMENT=some").status == 2);
}

}  // TEST_SUITE("cheating")
