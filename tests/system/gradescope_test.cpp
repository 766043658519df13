#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "archives.hpp"
#include "marking/checks/paper/model_answers.hpp"
#include "sandbox/confinement.hpp"
#include "support/text.hpp"

TEST_SUITE("gradescope") {

using namespace warpmark;
using namespace warpmark::test;
using Json = nlohmann::json;

namespace {

/// Gradescope's /autograder. This build stands in for the one that setup.sh makes.
struct Container : Folder {
  explicit Container(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "gradescope");
    arguments.insert(arguments.end(), {"--out", path() / "autograder.zip"});
    const Command written = test::warpmark(arguments);
    REQUIRE_MESSAGE(written.status == 0, written.errors);
    for (const auto& [name, content] : files_in(path() / "autograder.zip"))
      write_file(path() / "source" / name, content);
    fs::copy_file(path() / "source/run_autograder", path() / "run_autograder");
    fs::permissions(path() / "run_autograder", fs::perms::owner_all);
    fs::create_directory_symlink(helper_directory().parent_path(),
                                 path() / "source/warpmark/build");
  }

  void put_on_path(const std::string& name, const std::string& script) const {
    write_file(path() / "bin" / name, "#!/bin/sh\n" + script + "\n");
    fs::permissions(path() / "bin" / name, fs::perms::owner_all);
  }

  Json mark(const Files& submission) const {
    fs::remove_all(path() / "submission");
    for (const auto& [name, content] : submission)
      write_file(path() / "submission" / name, content);
    const std::string command =
        fmt::format("PATH={0}/bin:$PATH {0}/run_autograder >{0}/stdout 2>&1", shell_word(string()));
    CHECK(std::system(command.c_str()) == 0);
    return Json::parse(read_file(path() / "results/results.json"));
  }
};

/// Each part's score, "open" where it has none, and "hidden" for the test that hides the total.
std::string scores_of(const Json& results) {
  CHECK(!results.contains("score"));
  std::vector<std::string> scores;
  for (const Json& test : results.at("tests")) {
    if (test.value("visibility", "") == "hidden") scores.emplace_back("hidden");
    if (!test.contains("number") && test["name"] != "Not run") continue;
    scores.push_back(test.contains("score") ? fmt::format("{:g}", test["score"].get<double>())
                                            : "open");
  }
  return join(scores, " ");
}

/// All that Gradescope shows a student before the marks are published.
std::string shown_at_once(const Json& results) {
  Json shown{results.at("output")};
  for (const Json& test : results.at("tests")) {
    if (test.value("visibility", results.at("visibility")) == "visible") shown.push_back(test);
  }
  return shown.dump();
}

std::string credits_of(const std::string& ids) {
  std::vector<std::string> credits;
  for (const std::string& id : split_words(ids))
    credits.push_back(fmt::format("{:g}", gpus().part(id)->credits));
  return join(credits, " ");
}

/// They come before PATH, so a test cannot replace them.
/// Asked at start-up, also by a user who cannot reach the checkout.
bool has_private_tools() {
  std::error_code unreachable;
  return fs::exists(source_path(".deps/tools/bin/bwrap"), unreachable);
}

Files solution() { return files_in(source_path("reference/gpus")); }

}  // namespace

TEST_CASE("the autograder marks a zipped solution in full, and says that it is quick") {
  const Container container({"gpus"});
  const Json results = container.mark({{"lab.zip", zipped(solution())}});
  CHECK(scores_of(results) == credits_of("1 2 3 4 5 6"));
  CHECK(contains(results["output"].get<std::string>(), "as with --quick"));
  CHECK(results["test_output_format"] == "text");
  CHECK(results["extra_data"]["status"] == "passed");
}

TEST_CASE("before the marks are published, a student sees no more than a release tells") {
  const Container container({"gpus", "--part", "1,3"});
  const std::string answers = reference_file("answers.yaml");
  const Json wrong = container.mark({{"answers.yaml", edited(answers, "32.256", "77.777")}});
  CHECK(wrong["visibility"] == "after_published");
  CHECK(contains(wrong.dump(), "32.256"));
  CHECK_FALSE(contains(shown_at_once(wrong), "32.2"));
  CHECK_FALSE(contains(shown_at_once(wrong), "score"));

  // A right and a wrong value look alike, and a missing one is told.
  const auto seen = [&](const std::string& threads) {
    return shown_at_once(
        container.mark({{"answers.yaml", "1b:\n  single: " + threads + " TFLOP/s\n"}}));
  };
  CHECK(replace_all(seen("32.256"), "32.256", "77.777") == seen("77.777"));
  CHECK(contains(seen("32.256"), "No answer to"));

  const Container exam({"gpus", "--part", "1", "--visibility", "hidden"});
  CHECK_FALSE(contains(shown_at_once(exam.mark({{"answers.yaml", answers}})), "Self-check"));
}

TEST_CASE("each autograder has a secret seed of its own, and is closed to other users") {
  const Container one({"gpus"});
  const Container other({"gpus"});
  const Container given({"gpus", "--seed", "7"});
  const auto seed_of = [](const Container& container) {
    return read_file(container.path() / "source/assignment/seed");
  };
  CHECK(seed_of(one) != seed_of(other));
  CHECK(seed_of(given) == "7");
  CHECK_FALSE(contains(read_file(one.path() / "run_autograder"), seed_of(one)));
  CHECK((fs::status(one.path() / "autograder.zip").permissions() & fs::perms::others_all) ==
        fs::perms::none);
}

TEST_CASE("each student is marked by their own variant") {
  const std::string quiz = source_path("tests/data/paper/specs/quiz");
  const Folder course(Files{{"roster.csv", "id,email\ns1,ada@example.edu\ns2,bob@example.edu\n"}});
  const Container container(
      {quiz, "--secret", "correct horse", "--roster", course.path() / "roster.csv"});
  const auto status = [&](const std::string& user, const std::string& handout_for) {
    write_file(container.path() / "submission_metadata.json", R"({"users": [)" + user + "]}");
    const spec::Assignment variant =
        spec::load_assignment(quiz, spec::Student{handout_for, "correct horse"});
    const Json results = container.mark(
        {{"answers.yaml", "variant: " + variant.variant_tag + "\n" +
                              checks::answers_file_of(checks::key_answers(variant))}});
    CHECK_FALSE(contains(results.dump(), "correct horse"));
    return results["extra_data"]["status"];
  };
  const std::string ada = R"({"id": 41, "name": "Ada Example", "email": "ada@example.edu"})";
  const std::string guest = R"({"id": 42, "name": "Guest", "email": "g@example.org", "sid": "s9"})";
  CHECK(status(ada, "s1") == "passed");
  CHECK(status(ada, "ada@example.edu") == "passed");
  CHECK(status(guest, "s9") == "passed");
  CHECK(status(guest + "," + ada, "s1") == "passed");
  CHECK(status(ada, "s2") == "review");
  CHECK(status(ada, "") == "review");
  CHECK(status("", "") == "passed");
}

TEST_CASE("the zip's sources are enough to configure a build") {
  const Container container({"gpus"});
  const fs::path sources = container.path() / "source/warpmark";
  CHECK(read_file(container.path() / "source/setup.sh").starts_with("#!"));
  const fs::path build = helper_directory().parent_path();
  std::string options = "-G Ninja -DBUILD_TESTING=OFF";
  for (const std::string& line : split(read_file(build / "CMakeCache.txt"), '\n')) {
    for (const char* name : {"CMAKE_PREFIX_PATH:", "CMAKE_CXX_COMPILER:", "CMAKE_MAKE_PROGRAM:",
                             "CUDAToolkit_ROOT:"}) {
      if (line.starts_with(name)) options += " " + shell_word("-D" + line);
    }
  }
  CHECK(std::system(fmt::format("{} -S {} -B {} {} >/dev/null",
                                shell_word(find_program("cmake")->string()),
                                shell_word(sources.string()),
                                shell_word((container.path() / "configured").string()), options)
                        .c_str()) == 0);
}

TEST_CASE("a course's own spec travels with it, and lost credits are a score") {
  const SpecCopy spec;
  spec.edit("gpus/assignment.yaml", "tolerance: 1 %", "tolerance: 30 %");
  const Container container(
      {spec.assignment(), "--part", "1,3", "--visibility", "after_published"});
  const std::string answers = read_file(source_path("tests/data/answers/exact.yaml"));
  CHECK(contains(read_file(container.path() / "source/assignment/specs/gpus/assignment.yaml"),
                 "30 %"));
  const Json results =
      container.mark({{"answers.yaml", "1a:\n  single: 1 TFLOP/s\n  why: <b>\xFF\n"}});
  CHECK(scores_of(results) == "0 0");
  CHECK(results["visibility"] == "after_published");
  CHECK(!contains(results.dump(), "/warpmark-"));

  CHECK(scores_of(container.mark({{"lab.zip", "cut short"}})) == "open open hidden");
  CHECK(scores_of(container.mark({{"answers.yaml", answers}, {"answers.yml", "1a.single: 1"}})) ==
        "open open hidden");
}

TEST_CASE("where programs cannot be confined, their part is open and never 0" *
          doctest::skip(has_private_tools())) {
  const Container container({"gpus", "--part", "1,4,5"});
  container.put_on_path("timeout", "shift 2; WARPMARK_CONFINEMENT=none exec \"$@\"");

  const Json results = container.mark(solution());
  CHECK(scores_of(results) == credits_of("1") + " open " + credits_of("5") + " hidden");
  CHECK(contains(results["tests"].dump(), "NOT FINAL"));
  CHECK(contains(results["tests"][2]["name"].get<std::string>(), "not-run"));
  CHECK(contains(read_file(container.path() / "stdout"), "nothing here can confine"));
}

TEST_CASE("where the container forbids namespaces, programs are marked under Landlock" *
          doctest::skip(sandbox::landlock_version() == 0)) {
  const Container container({"gpus", "--part", "4", "--visibility", "visible"});
  container.put_on_path("bwrap", "echo 'bwrap: Creating new namespace failed' >&2; exit 1");
  CHECK(scores_of(container.mark(solution())) == credits_of("4"));
}

TEST_CASE("a build that fails while the container is out of memory is not the student's fault" *
          doctest::skip(has_private_tools())) {
  const Container container({"gpus", "--part", "4", "--visibility", "visible"});
  const std::string bubblewrap = shell_word(find_program("bwrap")->string());
  write_file(container.path() / "cgroup/memory.events", "oom_kill 0\n");
  container.put_on_path(
      "timeout", fmt::format("shift 2; exec {} --dev-bind / / --bind cgroup /sys/fs/cgroup \"$@\"",
                             bubblewrap));
  const Files broken{{"k.cu", "#error killed\n"}};
  CHECK(scores_of(container.mark(broken)) == "0");
  container.put_on_path(
      "bwrap", fmt::format("echo oom_kill 1 >cgroup/memory.events; exec {} \"$@\"", bubblewrap));
  const Json results = container.mark(broken);
  CHECK(scores_of(results) == "open hidden");
  CHECK(contains(results.dump(), "more memory than this container has"));
}

TEST_CASE("a run that is killed, or never starts, leaves results without a 0") {
  const Container container({"gpus", "--part", "1,4"});
  // It is asked where the real nvcc is, as the program's part begins.
  container.put_on_path(
      "nvcc", "kill -KILL $(cat " + shell_word((container.path() / "pid").string()) + ")");
  container.put_on_path("timeout",
                        "shift 2; echo $$ >pid; WARPMARK_NVCC=$PWD/bin/nvcc exec \"$@\"");
  CHECK(scores_of(container.mark(solution())) == credits_of("1") + " open hidden");

  fs::remove(container.path() / "source/warpmark/build");
  CHECK(scores_of(container.mark(solution())) == "open hidden");
}

}  // TEST_SUITE("gradescope")
