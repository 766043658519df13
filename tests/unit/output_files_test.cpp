#include <doctest/doctest.h>

#include <cmath>

#include "lab.hpp"
#include "marking/checks/check.hpp"
#include "support/text.hpp"

TEST_SUITE("output_files") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string seed(const std::string& name) {
  return read_file(source_path("tests/data/fuzz/outputs/" + name));
}

std::string raw(const std::vector<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

/// Returns what the check `files` observes, which has no message if the file is right.
checks::Observation judged(const std::string& name, const std::string& own,
                           const std::string& expected, const std::string& settings = "") {
  const Lab lab(
      "program: {toolchain: cpp, files: [a.cpp], arguments: [n], cases: [{name: one, arguments: "
      "{n: 100}, expected: " +
          name + "}]}\nchecks: [{kind: files, " + settings + "}]",
      {{name, expected}});
  const spec::Assignment assignment = spec::load_assignment(lab.string());
  const spec::Program& program = *assignment.parts[0].program;
  const std::vector<evidence::Run> runs{{.outputs = {{name, Bytes(own)}}}};
  std::vector<checks::Observation> found;
  checks::make_checks(assignment, assignment.parts[0])
      .on_runs[0]
      .judge({{program, program.cases[0], {{"n", 100}}, runs}}, found);
  return found.empty() ? checks::Observation() : found[0];
}

bool passes(const std::string& name, const std::string& own, const std::string& expected,
            const std::string& settings = "") {
  return judged(name, own, expected, settings).message.empty();
}

}  // namespace

TEST_CASE("the same numbers pass in any form of their format") {
  CHECK(passes("a.npy", seed("seed-columns.npy"), seed("seed-rows.npy")));
  CHECK(passes("a.ppm", seed("seed-plain.ppm"), seed("seed-raw.ppm")));
  CHECK(passes("a.png", seed("seed.png"), seed("seed-raw.ppm")));
  CHECK(passes("a.csv", "x,y\n1,2.50\n", "\"x\",\"y\"\r\n1,2.5"));
  CHECK_FALSE(passes("a.csv", "x,y,1\n2.5\n", "x,y\n1,2.5\n"));
}

TEST_CASE("a file that is short or damaged is wrong") {
  for (const auto& [name, file] : Files{{"a.npy", seed("seed-rows.npy")},
                                        {"a.ppm", seed("seed-raw.ppm")},
                                        {"a.bin", raw({1, 2})}})
    CHECK_FALSE(passes(name, file.substr(0, file.size() - 1), file));
  CHECK_FALSE(passes("a.png", seed("seed.png").substr(0, 45), seed("seed.png")));
  CHECK_FALSE(passes("a.txt", "1 2", "1 2 3"));
}

TEST_CASE("tolerances are absolute, relative or in ULPs, and may depend on the case") {
  const float next = std::nextafter(std::nextafter(1.0F, 2.0F), 2.0F);
  CHECK(passes("a.bin", raw({next}), raw({1}), "type: float, ulps: 2"));
  CHECK_FALSE(passes("a.bin", raw({next}), raw({1}), "type: float, ulps: 1"));
  CHECK(passes("a.txt", "10.09", "10.0", "tolerance: 1e-4 * n"));
  CHECK_FALSE(passes("a.txt", "10.11", "10.0", "tolerance: 1e-4 * n"));
  CHECK(passes("a.bin", raw({1, 9, 3}), raw({1, 2, 3}), "type: float, misses: 1 / count"));
  CHECK_FALSE(passes("a.bin", raw({9, 9, 3}), raw({1, 2, 3}), "type: float, misses: 1 / count"));
  CHECK_FALSE(passes("a.bin", raw({NAN}), raw({1}), "type: float, absolute: 1e9"));
  CHECK(passes("a.ppm", "P3 2 1 255 2 2 3 4 5 6", seed("seed-raw.ppm"), "absolute: 1"));
}

TEST_CASE("a wrong picture is shown three times, and a wrong matrix as a map") {
  CHECK(judged("a.ppm", "P3 2 1 255 2 2 3 4 5 6", seed("seed-raw.ppm")).pictures.size() == 3);
  const std::vector<std::string> map =
      judged("a.bin", raw({1, 2, 3, 4, 5, 0}), raw({1, 2, 3, 4, 5, 6}), "type: float, columns: 3")
          .map;
  REQUIRE(map.size() >= 2);
  CHECK(map.back() != map[map.size() - 2]);
}

}  // TEST_SUITE("output_files")
