#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "archives.hpp"
#include "sandbox/confinement.hpp"
#include "support/text.hpp"

using namespace warpmark;
using namespace warpmark::test;
using Json = nlohmann::json;

TEST_SUITE_BEGIN("gradescope");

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

/// Each test's score, "open" where it has none, and "hidden" for one that hides the total.
std::string scores_of(const Json& results) {
  CHECK(!results.contains("score"));
  std::vector<std::string> scores;
  for (const Json& test : results.at("tests")) {
    scores.push_back(test.contains("score") ? fmt::format("{:g}", test["score"].get<double>())
                                            : test.value("visibility", "open"));
  }
  return join(scores, " ");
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
  const Json results = container.mark({{"answers.yaml", "1a:\n  single: <b>\xFF\n"}});
  CHECK(scores_of(results) == "0 0");
  CHECK(results["visibility"] == "after_published");
  CHECK(!contains(results.dump(), "/warpmark-"));

  CHECK(scores_of(container.mark({{"lab.zip", "cut short"}})) == "open open hidden");
  CHECK(scores_of(container.mark({{"answers.yaml", answers}, {"answers.yml", "1a: 1"}})) ==
        "open open hidden");
}

TEST_CASE("where programs cannot be confined, their part is open and never 0" *
          doctest::skip(has_private_tools())) {
  const Container container({"gpus", "--part", "1,4,5"});
  container.put_on_path("timeout", "shift 2; WARPMARK_CONFINEMENT=none exec \"$@\"");

  const Json results = container.mark(solution());
  CHECK(scores_of(results) == credits_of("1") + " open " + credits_of("5") + " hidden");
  CHECK(contains(results["output"].get<std::string>(), "NOT FINAL"));
  CHECK(contains(results["tests"][1]["name"].get<std::string>(), "not-run"));
  CHECK(contains(read_file(container.path() / "stdout"), "nothing here can confine"));
}

TEST_CASE("where the container forbids namespaces, programs are marked under Landlock" *
          doctest::skip(sandbox::landlock_version() == 0)) {
  const Container container({"gpus", "--part", "4"});
  container.put_on_path("bwrap", "echo 'bwrap: Creating new namespace failed' >&2; exit 1");
  CHECK(scores_of(container.mark(solution())) == credits_of("4"));
}

TEST_CASE("a build that fails while the container is out of memory is not the student's fault" *
          doctest::skip(has_private_tools())) {
  const Container container({"gpus", "--part", "4"});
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
