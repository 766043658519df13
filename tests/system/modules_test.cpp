#include <doctest/doctest.h>

#include <fmt/format.h>

#include "graded_class.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/tools_fingerprint.hpp"
#include "program_specs.hpp"
#include "support/text.hpp"

// Compilers from a cluster's modules, what a machine lacks, and evidence after tools have changed.
TEST_SUITE("modules") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const std::string kPrintsAnswer = "#include <cstdio>\nint main() { printf(\"%d\", ANSWER); }";

/// Like a GCC that sets no rpath: its programs need a library that only LD_LIBRARY_PATH finds.
struct Module : Folder {
  Module() {
    write_file(path() / "runtime.c", "int runtime_of_module = 1;");
    fs::create_directories(path() / "gcc/lib64");
    REQUIRE(shell(fmt::format("cd {} && gcc -shared runtime.c -o gcc/lib64/libmodule.so",
                              shell_word(string())))
                .status == 0);
    set_compiler("set -- -DANSWER=42 \"$@\"");
  }

  /// `before` is a line of the shell.
  void set_compiler(const std::string& before) const {
    for (const char* name : {"gcc", "g++"}) {
      const fs::path script = path() / "gcc/bin" / name;
      write_file(script,
                 fmt::format("#!/bin/sh\n{}\nexec {} -L\"${{0%/*}}/../lib64\" "
                             "-Wl,--push-state,--no-as-needed,-lmodule,--pop-state \"$@\"\n",
                             before, shell_word(find_program(name).value().string())));
      fs::permissions(script, fs::perms::owner_all);
    }
  }

  std::string on_path() const { return fmt::format("PATH={}/gcc/bin:$PATH", shell_word(string())); }
  std::string loaded() const {
    return fmt::format("{} LD_LIBRARY_PATH={}/gcc/lib64", on_path(), shell_word(string()));
  }
};

/// A private prefix brings its own compiler, which comes before any on PATH.
bool has_private_compiler() { return !is_within(find_program("g++").value(), "/usr"); }

ProgramSpec answer_spec(const std::string& toolchain = "cpp") {
  return {"toolchain: " + toolchain + ", files: [a.cpp], cases: [{name: c}]",
          "{kind: clean-exit}, {kind: output}",
          {{"reference/a.cpp", edited(kPrintsAnswer, "ANSWER", "42")}}};
}

}  // namespace

TEST_CASE(
    "a module's compiler brings its libraries, and without them nothing is the student's fault" *
    doctest::skip(has_private_compiler())) {
  const Module module;
  const Folder work(Files{{"a.cu", "__global__ void k() {}\n" + kPrintsAnswer}});
  CHECK(test::warpmark({"run", work.string()}, module.loaded()).output == "42");

  const ProgramSpec spec = answer_spec();
  const Folder host(Files{{"a.cpp", kPrintsAnswer}});
  const auto check = [&](const std::string& environment) {
    const Command done = test::warpmark({"check", spec.string(), host.string()}, environment);
    return fmt::format("{} {}", done.status, join(split_words(done.output), " "));
  };
  CHECK(check(module.loaded()).starts_with("0"));
  const std::string unloaded = check(module.on_path());
  CHECK(unloaded.starts_with("3"));
  CHECK(contains(unloaded, "libmodule.so"));

  module.set_compiler("case $* in *build/a.cpp*) kill -KILL $$;; esac");
  CHECK(contains(check(module.loaded()), "the build broke off on this machine"));
  module.set_compiler("set -- -U__GNUC__ -D__GNUC__=99 \"$@\"");
  const Command refused = test::warpmark({"run", work.string()}, module.loaded());
  CHECK(refused.status == 3);
  CHECK(contains(join(split_words(refused.errors), " "), "unsupported GNU version"));
}

TEST_CASE("a program that prints the loader's words has crashed all the same") {
  const Folder work(Files{
      {"a.cpp",
       "#include <cstdio>\nint main() { fputs(\"/warpmark/program: error while loading shared "
       "libraries: libstdc++.so.6: cannot open\\n\", stderr); return 127; }"}});
  CHECK(verdict_of(mark_part("1", work.path(), true, answer_spec().load())) == "crashed");
}

TEST_CASE("kept evidence is made anew when the compiler or a file that a run reads has changed") {
  const Folder tools;
  const auto spec_with = [&](const std::string& folder, int answer) {
    const fs::path script = tools.path() / folder / "bin/c++";
    write_file(script, fmt::format("#!/bin/sh\nexec g++ -DANSWER={} \"$@\"\n", answer));
    fs::permissions(script, fs::perms::owner_all);
    return "{format: 1, extends: cpp, compiler: " + script.string() + "}";
  };
  const ProgramSpec spec = answer_spec("own");
  write_file(spec.path() / "toolchains/own.yaml", spec_with("one", 41));
  GradedClass course(Files{{"ada/a.cpp", kPrintsAnswer}});
  course.assignment = spec.string();
  course.grade();
  REQUIRE(course.marks() == "ada=0:failed");
  spec_with("one", 42);
  course.grade();
  CHECK(course.marks() == "ada=10:passed");

  const std::string reader =
      "#include <cstdio>\nint main() { putchar(getc(fopen(\"digit\", \"r\"))); puts(\"2\"); }";
  write_file(spec.path() / "reference/a.cpp", reader);
  cache::Evidence evidence;
  const auto builds_with = [&](const std::string& file, const std::string& text) {
    write_file(spec.path() / "reference" / file, text);
    int builds = 0;
    const auto count = [&](const std::string& step) { builds += step == "building" ? 1 : 0; };
    pipeline::mark(spec.load(), submission::open_folder(course.download() / "ada"),
                   {.progress = count, .evidence = &evidence});
    return builds;
  };
  CHECK(builds_with("digit", "4") == 2);
  CHECK(builds_with("answers.yaml", "1a: 2") == 0);
  CHECK(builds_with("digit", "5") == 1);

  const std::string before = pipeline::tools_fingerprint(spec.load(), {});
  CHECK(pipeline::tools_fingerprint(spec.load(), {}) == before);
  write_file(spec.path() / "toolchains/own.yaml", "{format: 1, compiler: absent-compiler}");
  CHECK(pipeline::tools_fingerprint(spec.load(), {}) != before);
}

}  // TEST_SUITE("modules")
