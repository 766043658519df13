#include <doctest/doctest.h>

#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/rubric.hpp"
#include "program_specs.hpp"
#include "support/text.hpp"

TEST_SUITE("programs") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const std::string kTwice = R"(#include "twice.hpp"
void twice(const float* in, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i];
}
)";

const std::string kHarness = R"(#include <warpmark/harness.hpp>
#include "twice.hpp"
int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const int n = harness.argument("n");
  const auto in = harness.uniform<float>(n, -1, 1);
  auto out = harness.poisoned<float>(n);
  twice(in.data(), out.data(), n);
  harness.report("out", out);
})";

ProgramSpec harnessed() {
  return {
      "toolchain: own, files: [twice.cpp], harness: [main.cpp, twice.hpp], arguments: [n], "
      "limits: {cpu_time: 1 s}, cases: [{name: some, arguments: {n: 9}}]",
      "{kind: clean-exit}, {kind: results}",
      {{"main.cpp", kHarness},
       {"twice.hpp", "void twice(const float* in, float* out, int n);"},
       {"toolchains/own.yaml", "{format: 1, extends: cpp, flags: [-O0]}"},
       {"reference/twice.cpp", kTwice}}};
}

/// Marks one submission after another, and builds and runs the reference once.
struct Marker {
  result::Part mark(const ProgramSpec& folder, const Files& files) {
    std::erase_if(evidence,
                  [](const auto& entry) { return !entry.first.starts_with("reference"); });
    return mark_again(folder, files);
  }

  result::Part mark_again(const ProgramSpec& folder, const Files& files) {
    const spec::Assignment assignment = folder.load();
    pipeline::Rubric rubric = pipeline::rubric_of(assignment);
    if (extra_check) rubric["1"].on_runs.push_back(*extra_check);
    builds = 0;
    const auto count = [&](const std::string& step) { builds += step == "building" ? 1 : 0; };
    const Folder work(files);
    return pipeline::mark(assignment, rubric, submission::open_folder(work.path()),
                          {.progress = count, .evidence = &evidence})
        .parts[0];
  }

  cache::Evidence evidence;
  std::optional<checks::ProgramCheck> extra_check;
  int builds = 0;
};

/// "code file:line message observed", of the only finding.
std::string told(const result::Part& part) {
  if (part.findings.size() != 1) return verdict_of(part);
  const result::Finding& finding = part.findings[0];
  return join({finding.code, finding.file + ":" + std::to_string(finding.line), finding.message,
               finding.observed},
              " ");
}

}  // namespace

TEST_CASE("each fault of a harnessed function has one finding, at its line") {
  const ProgramSpec folder = harnessed();
  Marker marker;
  CHECK(told(marker.mark(folder, {{"my, work/Twice.cpp", kTwice},
                                  {"my, work/twice.hpp", "#error stale"},
                                  {"draft.cpp", "int main("}})) == "-");
  CHECK(told(marker.mark(folder, {{"notes.txt", "no time"}})).starts_with("missing-file"));
  CHECK(told(marker.mark(folder, {{"other.cpp", kTwice}})) == "- review:unbuilt-work");
  const std::vector<std::array<std::string, 4>> faults{
      {"i < n", "i < n - 1", "wrong-result", "[8] never written"},
      {"i < n; ++i) out[i] = 2 * in[i]", "i <= n; ++i) out[i] = i < n ? 2 * in[i] : in[i]",
       "wrong-result", "out[9] was written"},
      {"  for", "  __builtin_exit(0); for", "wrong-result", "before the harness had any result"},
      {"out[i]", "out[i + (1L << 44)]", "crashed twice.cpp:3", "signal 11"},
      {"  for", "  for (;;) for", "timeout twice.cpp:3", "1 s of CPU time"},
      {"2 *", "two *", "build-failed twice.cpp:3", "two"},
      {"int n", "long n", "build-failed twice.cpp:2", "Yours is twice(float const*, float*, long)"},
      {"}\n", "}\nint main() {}\n", "build-failed twice.cpp:5", "the harness brings its own"}};
  for (const auto& [from, to, start, words] : faults) {
    const std::string finding =
        told(marker.mark(folder, {{"twice.cpp", edited(kTwice, from, to)}}));
    CAPTURE(finding);
    CHECK(finding.starts_with(start));
    CHECK(contains(finding, words));
  }
}

TEST_CASE("nothing that the process does later takes a verdict back") {
  const ProgramSpec folder = harnessed();
  const auto end_with = [&](const std::string& code) {
    write_file(folder.path() / "main.cpp", edited(kHarness, "out);\n}", "out);\n" + code + "}"));
  };
  end_with(R"(float last = 0;
  twice(in.data(), &last, 1);
  if (last != out[0]) harness.fail("again", "the second call differs");)");
  Marker marker;
  const auto outcome = [&](const std::string& start, const std::string& more = "") {
    return told(marker.mark(folder, {{"twice.cpp", "#include <stdlib.h>\n" + more +
                                                       edited(kTwice, "  for", start + " for")}}));
  };
  CHECK(contains(outcome("if (n == 1) exit(0);"), "before the harness had finished"));
  CHECK(contains(outcome("if (n == 1) return;", R"(__attribute__((destructor)) static void tidy() {
  system("cd $WARPMARK_REPORTS; rm -f * $WARPMARK_OUTLET; : >failure.again; : >$WARPMARK_OUTLET");
}
)"),
                 "the second call differs"));
  end_with("std::exit(0);");
  CHECK(outcome("") == "-");
}

TEST_CASE("kept evidence is marked again, until the harness, toolchain or reference changes") {
  const ProgramSpec folder = harnessed();
  const Files thrice{{"twice.cpp", edited(kTwice, "2 *", "3 *")}};
  Marker marker;
  const std::string first = told(marker.mark(folder, thrice));
  CHECK(first.starts_with("wrong-result"));
  CHECK(told(marker.mark_again(folder, thrice)) == first);
  CHECK(marker.builds == 0);

  write_file(folder.path() / "reference/twice.cpp", thrice.at("twice.cpp"));
  CHECK(told(marker.mark_again(folder, thrice)) == "-");
  CHECK(marker.builds == 1);

  write_file(folder.path() / "main.cpp", edited(kHarness, "poisoned", "misspelt"));
  CHECK(marker.mark_again(folder, thrice).status() == result::Status::NotRun);

  write_file(folder.path() / "main.cpp", kHarness);
  write_file(folder.path() / "toolchains/own.yaml",
             "{format: 1, extends: cpp, flags: [-O0], launcher: [absent-tool], install: Get it.}");
  const result::Part lacking = marker.mark_again(folder, thrice);
  REQUIRE(codes_of(lacking.not_run) == "missing-toolchain");
  CHECK(lacking.not_run[0].message.ends_with("absent-tool is not on PATH. Get it."));
}

TEST_CASE("a check gets its extra runs, and a missing toolchain holds back its credits only") {
  const ProgramSpec folder = harnessed();
  write_file(folder.path() / "toolchains/tool.yaml", R"(
format: 1
extends: own
environment: {SIZE: "size {n}"}
launcher: [sh, -c, 'echo "${SIZE}" >{reports}/seen; exec "$@"', sh])");
  write_file(folder.path() / "toolchains/absent.yaml", "{format: 1, compiler: absent-compiler}");
  const fs::path part = folder.path() / "1.yaml";
  write_file(part, edited(read_file(part), "others: 10", "others: 10, data-race: 3"));
  std::vector<std::string> seen;
  Marker marker;
  marker.extra_check = {.codes = {"data-race"},
                        .judge =
                            [&](const std::vector<checks::Trial>& trials, auto&) {
                              if (trials.back().toolchain == "tool")
                                seen = {trials.back().run.reports.at("seen")};
                            },
                        .extra_runs = {{"absent", "some"}, {"tool", "some"}}};
  const result::Part marks = marker.mark(folder, {{"twice.cpp", kTwice}});
  CHECK(seen == std::vector<std::string>{"size 9\n"});
  CHECK(codes_of(marks.not_run) == "missing-toolchain");
  CHECK(marks.score() == 7);
}

TEST_CASE("a declared kernel needs no harness") {
  const std::string kernel = R"(__global__ void scale(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i];
})";
  const ProgramSpec folder(
      "machine: card, files: [scale.cu], arguments: [n], cases: [{name: odd, arguments: {n: 99}}], "
      "call: {kernel: scale, blocks: ceil(n / 32), threads: 32, parameters: ["
      "{name: n, type: int, value: n}, {name: a, type: float, from: 1, to: 2}, "
      "{name: x, type: float, count: n, from: -1, to: 1}, "
      "{name: y, type: float, count: n, output: true}]}",
      "{kind: safe-kernels}, {kind: results}", {{"reference/scale.cu", kernel}});
  const std::string finding = told(Marker().mark(
      folder, {{"scale.cu", "#define data 1\nstatic " + edited(kernel, "i < n", "i < 96")}}));
  CHECK(contains(finding, "3 of the 99 values of 'y' were never written"));
}

TEST_CASE("a stray write does not lift the mark of an empty kernel") {
  const ProgramSpec folder(
      "machine: card, files: [k.cu], arguments: [n], cases: [{name: one, arguments: {n: 32}}], "
      "call: {kernel: fill, blocks: 1, threads: n, parameters: ["
      "{name: out, type: float, count: n, output: true}]}",
      "{kind: safe-kernels}, {kind: results}",
      {{"reference/k.cu", "__global__ void fill(float* out) { out[threadIdx.x] = 1; }"}});
  const fs::path file = folder.path() / "1.yaml";
  write_file(file, edited(read_file(file), "others: 10", "out-of-bounds: 4, others: 10"));
  const result::Part part =
      Marker().mark(folder, {{"k.cu", "__global__ void fill(float* out) { out[32] = 0; }"}});
  CHECK(codes_of(part.findings) == "out-of-bounds");
  CHECK(part.score() == 0);
}

TEST_CASE("a declared function can be run by hand, and a misfit names the signature") {
  const std::string total =
      "long total(const int* x, int n) { return n ? *x + total(x + 1, n - 1) : 0; }";
  const ProgramSpec folder(
      "toolchain: cpp, files: [total.cpp], arguments: [n], cases: [{name: none, arguments: {n: "
      "0}}], "
      "call: {function: total, returns: long, parameters: ["
      "{name: x, type: int, count: n, value: -3}, {name: n, type: size_t, value: n}]}",
      "{kind: results}", {{"reference/total.cpp", total}});
  std::vector<std::string> command{
      "run", folder.path() / "reference", "--assignment", folder.string(), "--part", "1"};
  CHECK(contains(test::warpmark(command).errors, "Add them: -- n"));
  command.insert(command.end(), {"--", "5"});
  CHECK(test::warpmark(command).output == "the returned value: -15\n");
  const std::string finding =
      told(Marker().mark(folder, {{"total.cpp", edited(total, "const int", "const char")}}));
  CHECK(finding.starts_with("build-failed total.cpp:1"));
  CHECK(contains(finding, "a call of long total(const int* x, size_t n)"));
}

TEST_CASE("a whole program reads its case's input") {
  const std::string program = R"(#include <cstdio>
int main() { double a, b; if (scanf("%lf %lf", &a, &b) == 2) printf("sum %g", a + b); })";
  const ProgramSpec folder("toolchain: cpp, files: [sum.cpp], cases: [{name: two, input: 1 2.5}]",
                           "{kind: output}", {{"reference/sum.cpp", program}});
  Marker marker;
  CHECK(told(marker.mark(folder, {{"sum.cpp", edited(program, "%g", "%.4e\\n")}})) == "-");
  CHECK(contains(told(marker.mark(folder, {{"sum.cpp", edited(program, "a + b", "a - b")}})),
                 "'-1.5'"));
}

TEST_CASE("a site's toolchain overrides a bundled one, and faults in it are named") {
  const ProgramSpec folder("toolchain: cpp, files: [a.cpp], cases: [{name: c}]",
                           "{kind: clean-exit}");
  const Folder site;
  const Folder work(Files{{"a.cpp", "int main() { return STATUS; }"}});
  const auto check_with = [&](const std::string& toolchain) {
    write_file(site.path() / "warpmark/toolchains/cpp.yaml",
               "format: 1\nextends: cpp\n" + toolchain);
    return test::warpmark({"check", folder.string(), work.string()},
                          "XDG_CONFIG_HOME=" + shell_word(site.string()));
  };
  CHECK(check_with("flags: [-DSTATUS=0]").status == 0);
  CHECK(check_with("flags: [--no-such-option]").status == 3);
  CHECK(contains(check_with("launcher: ['{ranks}']").errors, "cpp.yaml:3: {ranks} has no value"));
}

}  // TEST_SUITE("programs")
