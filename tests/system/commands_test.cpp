#include <doctest/doctest.h>

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("commands") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

using Json = nlohmann::json;

Files contents_of(const fs::path& folder) {
  Files files;
  for (const fs::path& file : regular_files(folder))
    files[file] = read_file(folder / file) +
                  std::to_string(fs::last_write_time(folder / file).time_since_epoch().count());
  return files;
}

}  // namespace

TEST_CASE(
    "init writes a template that builds and earns next to nothing, and check leaves it alone") {
  const Folder folder;
  REQUIRE(test::warpmark({"init", "gpus", folder.string()}).status == 0);
  CHECK_FALSE(contains(read_file(folder.path() / "handout.md"), "{{"));
  const Files before = contents_of(folder.path());
  const Command check = test::warpmark({"check", "gpus", folder.string(), "--json", "-"});
  const Json result = Json::parse(check.output);
  CHECK(check.status == 1);
  CHECK(result["score"] <= 5);
  CHECK(result["parts"][3]["findings"][0]["code"] == "no-kernel");
  CHECK(contents_of(folder.path()) == before);
  CHECK(test::warpmark({"init", "gpus", folder.string()}).status == 2);
}

TEST_CASE("check writes the JSON of the contract, the same on every run, and a page") {
  const Folder out;
  const std::vector<std::string> call{
      "check", "gpus",   source_path("examples/faulty"), "--part", "4", "--quick", "--json",
      "-",     "--html", out.path() / "r.html"};
  const Command check = test::warpmark(call);
  const Json result = Json::parse(check.output);
  CHECK(check.status == 1);
  CHECK(result["format"] == 1);
  CHECK(result["assignment"] == "gpus");
  CHECK(result["score"] == 16);
  CHECK(result["max_score"] == 30);
  const Json& part = result["parts"][0];
  CHECK(part["id"] == "4");
  CHECK(part["status"] == "failed");
  CHECK(part["findings"][0]["code"] == "no-grid-stride");
  CHECK(part["findings"][0]["file"] == "scale.cu");
  CHECK(part["findings"][0]["line"] == 9);
  CHECK(part["findings"][1]["source"] == "const double computed = now();");
  CHECK(contains(part["notes"][0]["message"].get<std::string>(), "--quick"));
  CHECK(contains(read_file(out.path() / "r.html"), "computation timer"));
  CHECK(test::warpmark(call).output == check.output);
}

TEST_CASE("run passes output through and reports launches and findings") {
  const Folder out;
  const Command run =
      test::warpmark({"run", source_path("tests/data/classes/first/s04/ex4.cu"), "--json",
                      out.path() / "r.json", "--", "4096", "2", "8", "128"});
  const Json result = Json::parse(read_file(out.path() / "r.json"));
  CHECK(run.status == 1);
  CHECK(run.output.starts_with("HtoD: "));
  CHECK(result["findings"][0]["code"] == "out-of-bounds");
  CHECK(result["findings"][0]["line"] == 8);
  CHECK(result["launches"].size() == 2);
  CHECK(result["launches"][0]["kernel"] == "mul2");
  CHECK(result["launches"][0]["grid"] == Json{8, 1, 1});
  CHECK(result["launches"][0]["global_load_sectors"] == 1025);
}

TEST_CASE("a wrong bandwidth is quoted whole, with how far off it is") {
  const result::Finding finding =
      mark_part("4", source_path("tests/data/classes/first/s25")).findings.at(0);
  CHECK(finding.message ==
        "The upload's bandwidth does not follow from its time, nor does the computation's, nor "
        "does the download's.");
  CHECK(finding.observed.starts_with("0.010"));
  CHECK(finding.observed.ends_with("1000 times too low"));
}

TEST_CASE("solve shows its steps") {
  const Command solve = test::warpmark({"solve", "gpus", "--student", "ada"});
  CHECK(solve.status == 0);
  CHECK(contains(solve.output,
                 "168 SMs × 4 subpartitions × 16 FMA a cycle × 2 FLOP × 1.5 GHz = 32.256 TFLOP/s"));
  CHECK(contains(solve.output, "512 x 2, 256 x 4, 128 x 8 cost the same"));
}

TEST_CASE("a wrong call has status 2 and says what to do") {
  const std::map<std::vector<std::string>, std::string> calls{
      {{"check", "gpu"}, "Did you mean 'gpus'?"},
      {{"check", "gpus", "/no/such/folder"}, "/no/such/folder: no such folder"},
      {{"check", "gpus", source_path("examples/faulty"), "--part", "7"},
       "Its parts are 1, 2, 3, 4, 5, 6."},
      {{"run", "absent.cu"}, "absent.cu: no such file"},
      {{"run", "a.cu", "--machine", "cluster"}, "The virtual GPU needs it."},
      {{"check"}, "assignment is required"},
  };
  for (const auto& entry : calls) {
    const Command call = test::warpmark(entry.first);
    CAPTURE(call.errors);
    CHECK(call.status == 2);
    CHECK(contains(call.errors, entry.second));
  }
}

TEST_CASE("without nvcc the paper parts are still marked") {
  const Command check = test::warpmark(
      {"check", "gpus", source_path("reference/gpus"), "--json", "-"}, "WARPMARK_NVCC=/no/nvcc");
  const Json result = Json::parse(check.output);
  CHECK(check.status == 3);
  CHECK(result["score"] == 70);
  CHECK(result["pending"] == 30);
  CHECK(result["parts"][3]["status"] == "not-run");
  CHECK(contains(result["parts"][3]["not_run"][0]["message"].get<std::string>(),
                 "nvcc is not at /no/nvcc. Set WARPMARK_NVCC"));
}

TEST_CASE("a toolkit of another version is refused, and not held against the student") {
  const Folder toolkit(
      {{"bin/nvcc", ""}, {"lib64/libcudart.so", ""}, {"lib64/libcudart.so.11", ""}});
  const Command check =
      test::warpmark({"check", "gpus", source_path("reference/gpus"), "--part", "4"},
                     "WARPMARK_NVCC=" + toolkit.string() + "/bin/nvcc");
  CHECK(check.status == 3);
  CHECK(contains(check.output, "is not of CUDA"));
}

TEST_CASE("each command's help has an example, and the program has a version") {
  const std::vector<std::string> commands =
      split_words(test::warpmark({"complete", "--", ""}).output);
  CHECK(commands.size() == 24);
  const std::string overview = test::warpmark({"--help"}).output;
  for (const std::string& command : commands) {
    CHECK(contains(overview, "\n  " + command + " "));
    CHECK(contains(test::warpmark({command, "--help"}).output, "Example: warpmark " + command));
  }
  CHECK(test::warpmark({"--version"}).output.starts_with("warpmark 0."));
}

TEST_CASE("bash completes commands, options, assignments, parts and machines") {
  const auto offers = [](const std::string& words) {
    const std::string script = fmt::format(
        ". {}; COMP_WORDS=({} {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _warpmark; echo "
        "${{COMPREPLY[*]}}",
        shell_word(source_path("grader/cli/shells/bash.sh").string()),
        shell_word((helper_directory().parent_path() / "warpmark").string()), words);
    return std::string(trim(shell("bash -c " + shell_word(script)).output));
  };
  CHECK(offers("gr") == "grade gradescope");
  CHECK(offers("check --quick g") == "gpus");
  CHECK(offers("check --seed 3 op") == "openmp");
  CHECK(offers("check gpus --se") == "--secret --secret-file --seed");
  CHECK(offers("check gpus --device ''") == "gpu virtual");
  CHECK(offers("check gpus work --part ''") == "1 2 3 4 5 6");
  CHECK(offers("run a.cu --machine a") == "a100 a40");
  for (const char* left_to_files : {"check gpus ''", "check no-such --part ''", "run a.cu -- --"})
    CHECK(offers(left_to_files) == "");
}

TEST_CASE("a terminal gets colour, unless NO_COLOR is set") {
  const auto has_colour = [](const std::string& environment) {
    const std::string line =
        fmt::format("{} check gpus {} --part 1",
                    shell_word((helper_directory().parent_path() / "warpmark").string()),
                    shell_word(source_path("examples/faulty").string()));
    const Command shown =
        shell(fmt::format("env -u NO_COLOR TERM=xterm {} script -qec {} /dev/null </dev/null",
                          environment, shell_word(line)));
    REQUIRE(shown.status == 1);
    return contains(shown.output, "\x1b[0m");
  };
  CHECK(has_colour(""));
  CHECK_FALSE(has_colour("NO_COLOR=1"));
}

}  // TEST_SUITE("commands")
