#include <doctest/doctest.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "authoring/relations.hpp"
#include "authoring/release.hpp"
#include "new_assignment.hpp"
#include "support/text.hpp"

TEST_SUITE("release") {

using namespace warpmark;
using namespace warpmark::test;
using spec::Node;

namespace {

const std::string kMarker = "xq_marker";
const std::string kMarkerNumber = "7654321";

std::string all_text_in(const fs::path& folder) {
  std::string text;
  for (const fs::path& file : regular_files(folder))
    text += file.string() + "\n" + read_file(folder / file);
  return text;
}

Node with_text(const Node& map, const char* key, const std::string& text) {
  return map.with(Node::scalar(key, text));
}

Node with_markers(Node part) {
  std::vector<Node> questions = part.items_of("questions");
  for (Node& question : questions) {
    question = with_text(question, "hint", kMarker);
    if (question.text_or("kind", "quantity") == "quantity")
      question =
          with_text(question, "key",
                    fmt::format("({}) * {} / {}", question["key"].text(), kMarker, kMarkerNumber));
  }
  std::vector<Node> mistakes = part.items_of("mistakes");
  for (Node& mistake : mistakes) mistake = with_text(mistake, "says", kMarker);
  part = part.with(Node::list("questions", questions)).with(Node::list("mistakes", mistakes));
  if (!part.find("program")) return part;
  std::vector<Node> cases = part["program"]["cases"].items();
  cases.push_back(with_text(with_text(cases.front(), "name", kMarker), "hidden", "true"));
  return part.with(part["program"].with(Node::list("cases", cases)));
}

/// A copy of a bundled assignment, with the marker in all that has to stay secret.
fs::path marked_copy(const std::string& name, const fs::path& root) {
  for (const char* kind : {"specs", "exercises", "student_template", "reference"}) {
    fs::create_directories(root / kind);
    fs::copy(source_path(kind) / name, root / kind / name, fs::copy_options::recursive);
  }
  fs::copy(source_path("specs/toolchains"), root / "specs/toolchains", fs::copy_options::recursive);
  fs::path folder = root / "specs" / name;
  for (const fs::path& file : regular_files(root / "reference"))
    write_file(root / "reference" / file, kMarker);
  for (const fs::path& file : regular_files(folder / "solutions"))
    write_file(folder / "solutions" / file, kMarker);
  write_file(folder / "solutions.yaml", kMarker);
  const spec::Assignment assignment = spec::load_assignment(name);
  for (const spec::Part& part : assignment.parts)
    write_file(folder / fs::path(part.place.file()).filename(),
               with_markers(part.place).to_yaml() + "# " + kMarker);
  const Node constants = Node::map("constants", assignment.place.entries_of("constants"));
  write_file(folder / "assignment.yaml",
             assignment.place.with(with_text(constants, kMarker.c_str(), kMarkerNumber)).to_yaml());
  return folder;
}

std::vector<std::string> bundled_names() {
  std::vector<std::string> names;
  for (const fs::path& file : regular_files(source_path("specs"))) {
    if (file.filename() == "assignment.yaml") names.push_back(file.parent_path());
  }
  return names;
}

Command release(const std::string& assignment, const fs::path& out,
                std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"release", assignment, "--out", out});
  Command command = test::warpmark(more, "WARPMARK_SECRET=" + kMarker + "_of_the_course");
  REQUIRE_MESSAGE(command.status == 0, command.errors);
  return command;
}

fs::path package_settings() { return helper_directory().parent_path() / "CPackConfig.cmake"; }

std::string packing(const char* generator) {
  return fmt::format("{} --config {} -G {} -B . -D CPACK_COMPONENTS_ALL=instructor",
                     shell_word((fs::path(WARPMARK_CMAKE).parent_path() / "cpack").string()),
                     shell_word(package_settings().string()), generator);
}

}  // namespace

TEST_CASE("the release of a bundled assignment holds nothing secret") {
  for (const std::string& name : bundled_names()) {
    CAPTURE(name);
    const Folder home;
    const fs::path spec = marked_copy(name, home.path() / "course");
    release(spec, home.path() / "out", {"--student", "ada"});
    const std::string text = all_text_in(home.path() / "out");
    CHECK(contains(text, "handout/handout.md"));
    for (const std::string& secret : {kMarker, kMarkerNumber}) CHECK_FALSE(contains(text, secret));
    // One option of a choice has the label of a secret key.
    const std::string released = replace_all(read_file(home.path() / "out/assignment.yaml"),
                                             " cost: transport cost is zero", "");
    for (const std::string key :
         {" key:", " key_of:", " also:", " next_row:", " mistakes:", " cost:", "variants:"})
      CHECK_FALSE_MESSAGE(contains(released, key), key);

    release(spec, home.path() / "practice", {"--student", "ada", "--practice"});
    const std::string practice = all_text_in(home.path() / "practice");
    CHECK(contains(practice, kMarkerNumber));
    for (const std::string& secret :
         {"name: " + kMarker, kMarker + "_of_the_course", std::string("solutions.yaml"),
          std::string("reference/answers")})
      CHECK_FALSE_MESSAGE(contains(practice, secret), secret);
  }
}

TEST_CASE("the reference's answers pass the self-check of each bundled assignment") {
  for (const std::string& name : bundled_names()) {
    const Folder out;
    const spec::Assignment assignment = spec::load_assignment(name);
    pipeline::Options on_paper;
    std::vector<std::string> command{"check", out.string(), source_path("reference") / name};
    for (const spec::Part& part : assignment.parts) {
      if (!part.program) command.push_back("--part=" + on_paper.parts.emplace_back(part.id));
    }
    authoring::Release(false, on_paper).write(assignment, out.path());
    const Command checked = test::warpmark(command);
    CHECK_MESSAGE(checked.status == 0, checked.output, checked.errors);
  }
}

TEST_CASE("relations hold answers alone") {
  const auto relations = authoring::relations_of(gpus());
  CHECK(relations.at("1c.double") == "$1b.double * $1c.single / $1b.single");
  CHECK(relations.at("2d.single") == "speedup($2a.single, $2c.single)");
  for (const char* id : {"1a.single", "1c.single", "2c.single", "6.kernel_peak"})
    CHECK_FALSE(relations.contains(id));
}

TEST_CASE("a self-check finds what is missing, of a wrong dimension or inconsistent, and no more") {
  const Folder out;
  release("gpus", out.path());
  const auto check = [&](const std::string& from, const std::string& to) {
    const Folder work(Files{{"answers.yaml", edited(reference_file("answers.yaml"), from, to)}});
    const Command command =
        test::warpmark({"check", out.string(), work.string(), "--part=1,2,3", "--json=-"});
    const auto result = nlohmann::json::parse(command.output);
    CHECK(result["self_check"] == true);
    CHECK(result["score"].is_null());
    std::string codes = std::to_string(command.status);
    for (const auto& part : result["parts"]) {
      for (const auto& finding : part["findings"])
        codes += " " + finding["code"].get<std::string>();
    }
    return codes;
  };
  CHECK(check("480 kB", "12 kB") == "0");
  CHECK(check("single: 32.256 TFLOP/s\n  double: 2.016", "single: 32 TFLOP/s\n  double: 2.0") ==
        "0");
  CHECK(check("480 kB", "") == "1 missing-answer");
  CHECK(check("480 kB", "480 ms") == "1 wrong-dimension");
  CHECK(check("3.320", "0.301") == "1 inconsistent");
  CHECK(check("1.5483 PFLOP/s", "3.1 PFLOP/s") == "1 inconsistent");
  for (const char* command : {"solve", "validate"})
    CHECK(test::warpmark({command, out.string()}).status == 2);
  CHECK(
      test::warpmark({"grade", out.string(), out.string(), "--out", out.path() / "marks"}).status ==
      2);
  CHECK(test::warpmark({"release", "gpus", "--out", out.string()}).status == 2);
}

TEST_CASE_FIXTURE(NewAssignment,
                  "each student on a roster gets their variant, as it is marked later") {
  write_file(path() / "roster.csv", "id,name\ns1,Ada Lovelace\ns2,Alan Turing\n");
  release(folder(), path() / "all", {"--roster", path() / "roster.csv", "--practice"});
  release(folder(), path() / "one", {"--student", "s2", "--practice"});
  const std::string solved = test::warpmark({"solve", path() / "one"}).output;
  REQUIRE(test::warpmark({"init", path() / "one", path() / "work"}).status == 0);
  // A recording holds the host's times, which differ from run to run.
  for (const char* release : {"all/s2", "one"})
    CHECK(fs::remove(path() / release / "recorded/2.cbor"));
  CHECK(all_text_in(path() / "all/s2") == all_text_in(path() / "one"));
  CHECK(read_file(path() / "all/s1/handout/handout.md") !=
        read_file(path() / "one/handout/handout.md"));
  CHECK(contains(solved, "ms"));
  CHECK(test::warpmark({"solve", folder(), "--student=s2", "--secret", kMarker + "_of_the_course"})
            .output.starts_with(trim(solved)));
  CHECK(read_file(path() / "work/answers.yaml") == read_file(path() / "one/template/answers.yaml"));
}

TEST_CASE_FIXTURE(NewAssignment,
                  "a release tells a wrong result, and no feedback tells a hidden case") {
  move_to_the_host();
  edit("assignment.yaml", "many blocks", kMarker);
  edit("assignment.yaml", "{from: 70001, to: 70101}", "76543");
  release(folder(), path() / "out");
  release(folder(), path() / "practice", {"--practice"});
  const fs::path untouched = fs::path(folder()) / "template";
  const Command self_check = test::warpmark({"check", path() / "out", untouched, "--part=2"});
  CHECK(self_check.status == 1);
  CHECK(contains(self_check.output, "wrong-result"));
  CHECK(contains(self_check.output, "Not checked here"));
  CHECK(contains(test::warpmark({"check", path() / "practice", untouched, "--part=2"}).output,
                 "wrong-result  −6"));

  const std::string right = read_file(fs::path(folder()) / "reference/saxpy.cpp");
  write_file(path() / "class/ada/saxpy.cpp", edited(right, "i < n", "i < n && i < 65536"));
  test::warpmark({"grade", folder(), path() / "class", "--out", path() / "marks", "--part=2"});
  CHECK(contains(read_file(path() / "marks/results/ada.json"), "65536"));
  const std::string page = read_file(path() / "marks/feedback/ada.html");
  CHECK(contains(page, "In a hidden case: A result is not right."));
  for (const std::string& secret : {kMarker, std::string("76543"), std::string("65536")})
    CHECK_FALSE_MESSAGE(contains(page, secret), secret);
}

TEST_CASE(
    "the students' package has no assignment, and checks against a release wherever it lies") {
  const Folder home;
  release("gpus", home.path() / "gpus");
  const auto run = [&](const std::string& line) {
    return shell(fmt::format("cd {} && {}", shell_word(home.string()), line));
  };
  REQUIRE(
      run(fmt::format("{} --install {} --component student --prefix first && mv first 'moved on'",
                      shell_word(WARPMARK_CMAKE),
                      shell_word(helper_directory().parent_path().string())))
          .status == 0);
  for (const fs::path& file : regular_files(home.path() / "moved on/share/warpmark"))
    CHECK_MESSAGE((is_within(file, "specs/machines") || is_within(file, "specs/toolchains") ||
                   is_within(file, "web")),
                  file.string());
  write_file(home.path() / "work/scale.cu",
             edited(reference_file("scale.cu"), "*= 2.0;", "*= 2.0; break;"));
  const Command checked = run("'moved on/bin/warpmark' check gpus work --part 4 --quick");
  CAPTURE(checked.output + checked.errors);
  CHECK(checked.status == 1);
  CHECK(contains(checked.output, "✗ no-grid-stride\n"));
  CHECK(contains(checked.output, "This is a self-check and no mark."));
  CHECK(run("rm -r gpus && 'moved on/bin/warpmark' solve gpus").status == 2);
}

TEST_CASE("the tarball marks a submission with its own libraries and assignments") {
  const Folder home;
  const auto run = [&](const std::string& line) {
    return shell(fmt::format("cd {} && {}", shell_word(home.string()), line));
  };
  const Command packed =
      run(packing("TGZ") +
          " && mkdir moved && tar xf *-instructor.tar.gz -C moved --strip-components=1");
  REQUIRE_MESSAGE(packed.status == 0, packed.errors);
  CHECK(fs::exists(home.path() / "moved/share/warpmark/web/app.js") ==
        fs::exists(data_directory() / "web/app.js"));
  CHECK(contains(run("ldd moved/bin/warpmark | grep libyaml-cpp").output, "/moved/"));
  const Command checked =
      run("moved/bin/warpmark check gpus moved/share/warpmark/reference/gpus --quick");
  CHECK_MESSAGE(checked.status == 0, (checked.output + checked.errors));
}

TEST_CASE("the Debian package marks a submission from under /usr") {
  if (!contains(read_file(package_settings()), "TGZ;DEB"))
    return test::skip("this build makes no Debian package");
  const Folder home;
  const Command checked = shell(
      fmt::format("cd {} && {} && dpkg --extract *.deb root && root/usr/bin/warpmark check gpus "
                  "root/usr/share/warpmark/reference/gpus --part 1",
                  shell_word(home.string()), packing("DEB")));
  CHECK_MESSAGE(checked.status == 0, (checked.output + checked.errors));
}

}  // TEST_SUITE("release")
