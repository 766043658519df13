#include "marking/report/class_pages.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <pugixml.hpp>

#include "fixtures.hpp"
#include "marking/pipeline/commands.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/program_marker.hpp"
#include "marking/report/class_statistics.hpp"
#include "marking/report/student_view.hpp"
#include "support/text.hpp"

TEST_SUITE("class_pages") {

using namespace warpmark;
using namespace warpmark::test;
using result::Status;

namespace {

constexpr uint64_t kSeed = 918273645546;
const std::string kHostile =
    std::string("<img src=x><script>1</script>]]>\"&\x1B\xFF\uFFFF") + '\0';

result::Result marked(const std::string& single_peak) {
  const Folder folder(Files{
      {"answers.yaml", edited(reference_file("answers.yaml"), "9.8304 TFLOP/s", single_peak)}});
  return pipeline::mark(gpus(), submission::open_folder(folder.path()),
                        {{"1", "2"}, false, kSeed, "/srv/private/specs/gpus"});
}

/// Of each ten made-up students, four are right, three share a wrong value in two spellings, one
/// has another, one is for review and one was not run.
struct SampleClass : result::ClassResult {
  explicit SampleClass(size_t size) : ClassResult{"gpus", "GPUs"} {
    std::vector<result::Result> kinds(4, marked("9.8304 TFLOP/s"));
    for (const char* value : {"77.77 TFLOP/s", "77.77 TFLOP/s", "77800 GFLOP/s", "5 TFLOP/s"})
      kinds.push_back(marked(value));
    kinds.resize(10, kinds[0]);
    kinds[8].parts[0].reviews.push_back(
        {.code = "unclear-answer", .message = kHostile, .credits = 99});
    for (result::Part& part : kinds[9].parts) {
      part = {part.id, part.title, part.max_score};
      part.not_run.push_back(
          {.code = "not-run", .message = "Not run: no nvcc.", .credits = part.max_score});
    }
    for (const result::Part& part : kinds[0].parts)
      parts.push_back({part.id, part.title, part.max_score});
    max_score = kinds[0].max_score();
    for (size_t i = 0; i < size; ++i) add_student(i, kinds[i % 10]);
    missing.push_back({"absent", kHostile});
    result_of = [kinds](const result::Student& student) { return kinds[student.id.back() - '0']; };
  }

  void add_student(size_t index, const result::Result& result) {
    result::Student& student = students.emplace_back();
    student.id = student.file_stem = fmt::format("s{:04}", index);
    student.name = index == 8 ? kHostile : fmt::format("Student {}", index);
    student.status = result.status();
    const auto final_score = [](const auto& marks) {
      return marks.status() < Status::Review ? std::optional(marks.score()) : std::nullopt;
    };
    for (const result::Part& part : result.parts)
      student.parts.push_back({part.status(), final_score(part)});
    student.score = student.raw_score = final_score(result);
  }

  std::string feedback(size_t index) const {
    return report::feedback_page(*this, students.at(index), result_of(students.at(index)));
  }
};

/// Opens the page in a frame, and returns what the script's function `look(page, frame)` says.
std::string seen_in_browser(const Folder& folder, const std::string& script) {
  write_file(folder.path() / "driver.html", "<pre></pre><script>" + script + R"(
    async function report(frame) {
      frame.onload = null;
      const said = await look(frame.contentDocument, frame).catch(String);
      document.querySelector("pre").textContent = said;
    }</script><iframe src="class.html" width="360" onload="report(this);"></iframe>)");
  const std::string command = fmt::format(
      "cd {} && HOME=$PWD TMPDIR=$PWD timeout 200 chromium --headless --disable-gpu --disable-quic "
      "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile {} "
      "--allow-file-access-from-files --virtual-time-budget=20000 --dump-dom driver.html "
      ">dom 2>log",
      shell_word(folder.string()), geteuid() == 0 ? "--no-sandbox" : "");
  REQUIRE_MESSAGE(std::system(command.c_str()) == 0, read_file(folder.path() / "log"));
  const std::string dom = read_file(folder.path() / "dom");
  const size_t start = dom.find("<pre>") + 5;
  return dom.substr(start, dom.find("</pre>") - start);
}

}  // namespace

TEST_CASE("a feedback page holds no seed, no path of the instructor's and no one else") {
  const SampleClass marks(10);
  result::Result result = marks.result_of(marks.students[4]);
  const SpecCopy copy;
  fs::copy_file(source_path("specs/machines/a40.yaml"), copy.path() / "specs/gpus/my card.yaml");
  copy.edit("gpus/assignment.yaml", "card: a40", "card: my card.yaml");
  const spec::Assignment assignment = spec::load_assignment(copy.assignment());
  const pipeline::Options options{.quick = true, .seed = kSeed, .assignment_argument = "private"};
  const auto staff =
      pipeline::Commands::for_staff(assignment, *assignment.part("4"), "marks/a b", options);
  const auto student = pipeline::Commands::for_student(assignment, *assignment.part("4"), options);
  CHECK(contains(staff.run, copy.assignment()));
  result.parts[1].findings.push_back({.code = "crashed",
                                      .reproduce = staff.check,
                                      .run = staff.run + " 303 3",
                                      .for_student = {student.check, student.run + " 303 3"}});
  result.parts[1].not_run.push_back(
      pipeline::not_run(CannotRun("the reference in private does not build."), 1));
  result.parts[1].not_run.push_back(pipeline::not_run(UnsupportedFeature("no textures."), 1));
  const std::string page = report::feedback_page(marks, marks.students[4], result);
  for (const std::string& hidden :
       std::vector<std::string>{std::to_string(kSeed), "private", "marks/", result.submission,
                                copy.assignment(), "Student 5", "s0005"})
    CHECK_MESSAGE(!contains(page, hidden), hidden);
  for (const char* shown : {"Student 4", "77.77 TFLOP/s", "warpmark check gpus . --part 1<",
                            "warpmark check gpus . --part 4 --quick<", "no textures",
                            "warpmark run . --machine 'my card.yaml' -- 303 3"})
    CHECK_MESSAGE(contains(page, shown), shown);
  CHECK(report::for_student(result).seed == 0);
}

TEST_CASE("a feedback page shows a penalty apart, and nothing undecided as 0") {
  SampleClass marks(10);
  for (const size_t undecided : {8, 9}) {
    CHECK(contains(marks.feedback(undecided), ">not final<"));
    CHECK_FALSE(contains(marks.feedback(undecided), ">0 /"));
  }
  marks.students[0].penalty = 3;
  marks.students[0].score = marks.max_score - 3;
  marks.students[0].lateness = "1 day late";
  CHECK(contains(marks.feedback(0),
                 fmt::format("<title>gpus: {} / {}<", marks.max_score - 3, marks.max_score)));
  CHECK(contains(marks.feedback(0),
                 fmt::format("1 day late ({0} / {0} before the penalty of 3)", marks.max_score)));
}

TEST_CASE("a wrong value that many share casts doubt on the key") {
  const report::ClassStatistics statistics = report::statistics_of(SampleClass(20));
  CHECK(statistics.scores.size() == 16);
  const report::PassRate& rate = statistics.rates.at(1);
  CHECK(fmt::format("{} {} {} {}", rate.item, rate.passed, rate.failed, rate.undecided) ==
        "1a.single 10 8 2");
  std::vector<std::string> values;
  for (const report::WrongValue& value : rate.wrong_values)
    values.push_back(fmt::format("{} x{} for {} {}", value.value, value.students, value.expected,
                                 value.casts_doubt));
  CHECK(join(values, ", ") ==
        "77.77 TFLOP/s x6 for 9.8304 TFLOP/s true, 5 TFLOP/s x2 for 9.8304 TFLOP/s false");
  CHECK(statistics.findings.at(0).code == "wrong-value");
  CHECK(statistics.findings.at(0).students == 8);
}

TEST_CASE("a class without a final mark has a page") {
  const std::string page = report::class_page(SampleClass(0));
  CHECK(contains(page, "No mark is final yet."));
  CHECK_FALSE(contains(page, "nan"));
}

TEST_CASE("JUnit XML counts each part, and gives what is undecided no score") {
  const std::string xml = report::to_junit(SampleClass(10));
  pugi::xml_document document;
  REQUIRE(document.load_string(xml.c_str()).status == pugi::status_ok);
  const auto value = [&](const char* query) {
    return pugi::xpath_query(query).evaluate_string(document);
  };
  CHECK(value("concat(/*/@tests, ' ', /*/@failures, ' ', /*/@skipped, ' ', /*/@errors)") ==
        "20 4 1 2");
  CHECK(value("concat(count(//testcase), ' ', count(//failure), ' ', count(//skipped), ' ', "
              "count(//error))") == "20 4 1 2");
  CHECK(value("count(//testcase[skipped or error]//*[@name='score'])") == "0");
  CHECK(value("count(//testsuite/properties/*[@name='score'])") == "8");
  CHECK(value("//testsuite[@name='s0008']/properties/*/@value") ==
        "<img src=x><script>1</script>]]>\"&\uFFFD\uFFFD\uFFFD\uFFFD");
  CHECK_FALSE(contains(xml, std::to_string(kSeed)));
}

TEST_CASE("the pages of 3,000 students work in a narrow browser" * doctest::test_suite("browser")) {
  if (!find_program("chromium")) return test::skip("there is no chromium");
  const SampleClass marks(3000);
  const Folder folder(
      {{"class.html", report::class_page(marks)}, {"feedback/s0008.html", marks.feedback(8)}});
  CHECK(seen_in_browser(folder, R"(async function look(page, frame) {
    const all = (query) => [...page.querySelectorAll(query)];
    const cells = (row) => [...row.cells].map((cell) => cell.innerText.trim()).join("|");
    const state = () => `${all("script, img").length} injected, fits ` +
        (page.documentElement.scrollWidth <= page.documentElement.clientWidth);
    const bars = all(".histogram i").map((bar) => bar.clientHeight).filter((height) => height > 0);
    const bar = all(".bar i")[1];
    const said = [`bars ${bars}`, Math.floor(10 * bar.offsetWidth / bar.parentNode.offsetWidth) + " tenths",
                  cells(all("#wrong-values tr")[1]), `open ${all("details[open]").length}`];
    all("#students summary")[0].click();
    const rows = all("#students tbody tr");
    said.push(`${rows.filter((row) => row.offsetHeight > 0).length} rows`, cells(rows[9]), state());
    await new Promise((loaded) => { frame.onload = loaded; rows[8].querySelector("a").click(); });
    page = frame.contentDocument;
    said.push(page.title, all("bdi")[0].innerText.includes("1\x3c/script>"), state());
    return said.join("\n");
  })") ==
        "bars 160,160\n5 tenths\n"
        "1a.single|77.77 TFLOP/s|9.8304 TFLOP/s|900|1500|wrong-value check the key\nopen 1\n"
        "3000 rows\ns0009|Student 9|not-run|not-run|not-run\n0 injected, fits true\n"
        "gpus: not final\ntrue\n0 injected, fits true");
}

}  // TEST_SUITE("class_pages")
