#include <doctest/doctest.h>

#include "graded_class.hpp"
#include "support/text.hpp"

TEST_SUITE("unruly_programs") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string with_main_beginning(const std::string& source, const std::string& statements) {
  return "#include <unistd.h>\n" +
         edited(source, "  if (argc != 5) {", statements + "\n  if (argc != 5) {");
}

Files unruly_class() {
  const std::string right = reference_file("scale.cu");
  const std::string doubling = "values[i] *= 2.0;";
  const std::string chatty = edited(
      right, doubling,
      doubling +
          R"(if (size == 65536) printf("a thread has been here, and says so at greater length than anyone needs\n");)");
  return {
      {"noisy/scale.cu",
       with_main_beginning(
           chatty,
           "if (fork() == 0) { sleep(600); _exit(0); } putchar(0xff); putchar(0); puts(\"\");")},
      {"endless/scale.cu",
       with_main_beginning(
           right,
           "for (volatile int on = 1; on;) puts(\"the same line, again and again and again\");")},
      {"early/scale.cu", with_main_beginning(right, "if (argc > 1) std::exit(0);")},
      {"nan/scale.cu", edited(right, doubling, "values[i] = NAN;")},
      {"typeset/scale.cu", edited(right, doubling, "values[i] *= 2.0\uFF1B")},
  };
}

}  // namespace

TEST_CASE("noise costs nothing, and neither an endless nor an empty run passes") {
  GradedClass course(unruly_class());
  course.options = {"--part", "4", "--quick"};
  course.environment = "LANG=C LC_ALL=C";
  CHECK(course.grade().status == 0);

  CHECK(course.cell("noisy", "score") == "30");
  CHECK(course.field("endless", "/parts/0/findings/0/code") == "timeout");
  CHECK(course.cell("early", "score") == "0");
  CHECK(course.field("nan", "/parts/0/findings/0/code") == "wrong-result");
  CHECK(course.field("typeset", "/parts/0/findings/0/code") == "build-failed");
  CHECK(course.field("typeset", "/parts/0/findings/0/line") == "15");
  CHECK(contains(course.read("feedback/typeset.html"), "2.0\uFF1B"));
  for (const fs::path& file : regular_files(course.out() / "feedback")) {
    const std::string page = course.read("feedback" / file);
    CHECK(page.size() < 100'000);
    CHECK(printable(page, page.size()) == page);
  }
}

}  // TEST_SUITE("unruly_programs")
