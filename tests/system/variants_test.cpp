#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "fixtures.hpp"
#include "marking/checks/paper/answer_sheet.hpp"
#include "marking/checks/paper/model_answers.hpp"
#include "support/text.hpp"

TEST_SUITE("variants") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const std::string kSecret = "correct horse";

std::string quiz() { return source_path("tests/data/paper/specs/quiz"); }

spec::Assignment variant_of(const std::string& id, const std::string& secret = kSecret) {
  return spec::load_assignment(quiz(), spec::Student{id, secret});
}

std::string answers_of(const std::string& id, bool with_tag) {
  const spec::Assignment variant = variant_of(id);
  return (with_tag ? "variant: " + variant.variant_tag + "\n" : "") +
         checks::answers_file_of(checks::key_answers(variant));
}

/// "score status" by id.
std::map<std::string, std::string> grades_in(const fs::path& out) {
  const std::vector<std::string> lines =
      split(trim(decode_text(read_file(out / "grades.csv"))), '\n');
  const std::vector<std::string> heading = split(lines.at(0), ',');
  std::map<std::string, std::string> grades;
  for (size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string> cells = split(lines[i], ',');
    const auto cell = [&](const char* name) {
      return cells.at(std::ranges::find(heading, name) - heading.begin());
    };
    grades[cell("id")] = cell("score") + " " + cell("status");
  }
  return grades;
}

}  // namespace

TEST_CASE("values depend on the id and the secret, and stay in their ranges") {
  CHECK(variant_of(" Ada ").variant_tag == variant_of("ada").variant_tag);
  CHECK(variant_of("ada", "other").variant_tag != variant_of("ada").variant_tag);
  CHECK(to_string(variant_of("").bindings.at("values")) == "[3, 1, 4, 2]");
  std::set<std::string> sizes;
  std::set<std::string> times;
  for (int i = 0; i < 60; ++i) {
    const spec::Assignment variant = variant_of(std::to_string(i));
    sizes.insert(to_string(variant.bindings.at("n")));
    times.insert(to_string(variant.bindings.at("ts")));
    const models::Numbers values = numbers_of(models::as_list(variant.bindings.at("values")));
    CHECK(std::set(values.begin(), values.end()).size() == 4);
    CHECK(std::ranges::all_of(values, [](double value) { return value >= 1 && value <= 9; }));
  }
  CHECK(join({sizes.begin(), sizes.end()}, " ") == "1024 2048 3072 4096 5120 6144 7168 8192");
  CHECK(times.size() == 3);
}

TEST_CASE("a draw never changes, since handouts are out") {
  CHECK(variant_of("ada").variant_tag == "6dbb8656dbd3");
}

TEST_CASE("the handout has lists, tables and options") {
  const Folder work;
  REQUIRE(test::warpmark({"init", quiz(), work.string()}).status == 0);
  CHECK(read_file(work.path() / "handout.md") ==
        "n is 4096, ts is 2000 ns, and the values are 3, 1, 4, 2: 0011, 0001, 0100, 0010.\n\n"
        "Which memory is on the chip? (2 credits)\n\n"
        "- `a`: Shared memory\n- `b`: Global memory\n- `c`: Local memory, in DRAM\n\n"
        "| node | 0 | 1 | 2 | 3 |\n|---|---|---|---|---|\n"
        "| once | 3 | 1 | 4 | 2 |\n| twice | 6 | 2 | 8 | 4 |\n");
}

TEST_CASE("handout, key and marking agree, and another variant's file is for review") {
  const Folder work({{"secret", kSecret + "\n"}});
  const std::string folder = work.path() / "ada";
  const std::string set = "WARPMARK_SECRET=" + shell_word(kSecret);
  REQUIRE(test::warpmark(
              {"init", quiz(), folder, "--student", "ada", "--secret-file", work.path() / "secret"})
              .status == 0);
  const spec::Assignment ada = variant_of("ada");
  CHECK(read_file(folder + "/handout.md").starts_with("n is " + to_string(ada.bindings.at("n"))));
  CHECK(contains(test::warpmark({"solve", quiz(), "--student", "ada", "--secret", kSecret}).output,
                 checks::key_answers(ada).at("1d")));
  const std::string first_line = split(read_file(folder + "/answers.yaml"), '\n').front();
  write_file(folder + "/answers.yaml", first_line + "\n" + answers_of("ada", false));
  CHECK(test::warpmark({"check", quiz(), folder, "--student", "ada"}, set).status == 0);
  const Command other = test::warpmark({"check", quiz(), folder, "--student", "bob"}, set);
  CHECK(other.status == 3);
  CHECK(contains(other.output, "other-variant"));
  write_file(folder + "/answers.yaml", answers_of("ada", false));
  const Command untagged = test::warpmark({"check", quiz(), folder, "--student", "bob"}, set);
  CHECK(untagged.status == 3);
  CHECK(contains(untagged.output, "other-variant"));
  CHECK(contains(untagged.output, "`variant:`"));
}

TEST_CASE("without its line, a file is in doubt if at most half of what varies is right") {
  const auto is_in_doubt = [](const std::string& id, const std::string& answers) {
    const Folder work({{"answers.yaml", answers}});
    const spec::Assignment variant = variant_of(id);
    return checks::AnswerSheet(variant, submission::open_folder(work.path()))
        .is_for_another_variant();
  };
  const checks::AnswerTexts key = checks::key_answers(variant_of("ada"));
  const std::string half = "1i: 7\n1j: " + key.at("1j") + "\n";
  CHECK(is_in_doubt("ada", half));
  CHECK_FALSE(is_in_doubt("ada", half + "1f: " + key.at("1f") + "\n"));
  CHECK_FALSE(is_in_doubt("ada", "1a: b\n1i: 7\n"));
  CHECK_FALSE(is_in_doubt("ada", "variant: " + variant_of("ada").variant_tag + "\n" + half));
  CHECK_FALSE(is_in_doubt("", "1i: 7\n1j: 7 s\n"));
}

TEST_CASE("grade marks each by their own variant, and keeps the secret") {
  const Folder work({{"in/ada/answers.yaml", answers_of("ada", true)},
                     {"in/bob/answers.yaml", answers_of("bob", false)},
                     {"in/cy/answers.yaml", answers_of("ada", true)},
                     {"in/di/answers.yaml", answers_of("di@example.org", true)},
                     {"in/ed/answers.yaml", answers_of("ed@example.org", false)},
                     {"roster.csv",
                      "id,name,email\nada,A A,a@example.org\nbob,B B,b@example.org\ncy,C C,"
                      "c@example.org\ndi,D D,di@example.org\ned,E E,ed@example.org\n"}});
  const fs::path out = work.path() / "out";
  const auto grade = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"grade", quiz(), work.path() / "in", "--out", out, "--roster",
                               work.path() / "roster.csv"});
    return test::warpmark(more);
  };
  grade({"--secret", kSecret});
  CHECK(grades_in(out) == std::map<std::string, std::string>{{"ada", "38 passed"},
                                                             {"bob", "38 passed"},
                                                             {"cy", " review"},
                                                             {"di", "38 passed"},
                                                             {"ed", "38 passed"}});
  for (const fs::path& file : regular_files(out))
    CHECK_FALSE(contains(read_file(out / file), kSecret));
  CHECK(contains(grade({"--secret", kSecret}).output, "5 unchanged"));
  CHECK(grade({}).status == 2);
  CHECK(contains(grade({"--secret", "another"}).output, "0 unchanged"));
  CHECK(grades_in(out).at("ada") == " review");
  CHECK(contains(grade({"--fresh"}).output, "default variant"));
}

}  // TEST_SUITE("variants")
