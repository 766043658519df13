#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/materials.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("spec") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string complaint(const std::string& file, const std::string& from, const std::string& to) {
  const SpecCopy copy;
  copy.edit(file, from, to);
  try {
    pipeline::validate(spec::load_assignment(copy.assignment()), {});
  } catch (const UsageError& error) {
    return replace_all(error.what(), copy.path().string() + "/specs/", "");
  }
  return "accepted";
}

std::string place_of(const std::string& file, const std::string& text) {
  const std::string content = read_file(source_path("specs") / file);
  return file + ":" + std::to_string(split(content.substr(0, content.find(text)), '\n').size()) +
         ": ";
}

double value_of(const std::string& text) {
  return spec::Expression(spec::Node::at("test", 1), text).evaluate(gpus().bindings).value;
}

}  // namespace

TEST_CASE("expressions follow the usual precedence and carry units") {
  CHECK(value_of("2 + 3 * 4 ^ 2") == 50);
  CHECK(value_of("-2 ^ 2 + 12 / 3 / 2") == -2);
  CHECK(value_of("64 GB/s * 2 ms / double") == doctest::Approx(16e6));
  CHECK(value_of("cluster.cpu.cores * 50 %") == 32);
  CHECK_THROWS_AS(value_of("1 B + 1 s"), UsageError);
  CHECK_THROWS_AS(value_of("(1 + 2"), UsageError);
}

TEST_CASE("a wrong spec is reported with its file, its line and the remedy") {
  struct Slip {
    std::string file, from, to, remedy;
  };
  const std::vector<Slip> slips{
      {"gpus/1-peaks.yaml", "unit: TFLOP/s", "units: TFLOP/s", "Did you mean 'unit'?"},
      {"gpus/1-peaks.yaml", "gpu_peak(cluster, single)", "gpu_peek(cluster, single)",
       "Did you mean 'gpu_peak'?"},
      {"gpus/1-peaks.yaml", "$1b.single)", "$1d.single)",
       "no earlier question is called '$1d.single'"},
      {"gpus/1-peaks.yaml", "node_cpu_peak(cluster, single)",
       "node_cpu_peak(cluster, single) * 1 s", "where a rate of operations is needed"},
      {"gpus/1-peaks.yaml", "credits: 16", "credits: 15", "Make them agree."},
      {"gpus/4-benchmark.yaml", "kind: clean-run", "kind: clean_run", "Did you mean 'clean-run'?"},
      {"gpus/5-block-size.yaml", "least_points: 6", "least_point: 6",
       "Did you mean 'least_points'?"},
      {"gpus/assignment.yaml", "card: a40", "card: a41", "Did you mean 'a40'?"},
      {"gpus/assignment.yaml", "6-problem-size.yaml", "7.yaml",
       "Create it, or take it off this list."},
      {"gpus/assignment.yaml", "format: 1", "format: 2", "Update warpmark"},
      {"gpus/assignment.yaml", "answers: answers.yaml", "answers: {a: b}}", "not valid YAML"},
      {"machines/cluster.yaml", "cores: 64", "cores: many", "Write a positive number"},
      {"machines/a40.yaml", "clock: 1.74 GHz", "clock: 1.74", "write it as a frequency"},
  };
  for (const Slip& slip : slips) {
    const std::string message = complaint(slip.file, slip.from, slip.to);
    CAPTURE(message);
    CHECK(contains(message, place_of(slip.file, slip.from)));
    CHECK(contains(message, slip.remedy));
  }
  CHECK(contains(complaint("gpus/4-benchmark.yaml", "    timeout:", "    time-out:"),
                 "'timeout', which has no entry here"));
}

TEST_CASE("the core count of the machine file changes handout, key and marks") {
  const SpecCopy copy;
  copy.edit("machines/cluster.yaml", "cores: 64", "cores: 48");
  const spec::Assignment changed = spec::load_assignment(copy.assignment());
  const Folder folder;
  pipeline::initialise(changed, folder.path());
  CHECK(contains(read_file(folder.path() / "handout.md"), "48 cores at 2.4 GHz"));
  CHECK(pipeline::solve(changed).at(0).solutions.at(0).answer == "7.3728 TFLOP/s");
  CHECK(mark_part("1", source_path("reference/gpus"), true, changed).score() == 12);
  CHECK(mark_part("1", source_path("reference/gpus")).score() == 16);
}

TEST_CASE("cases are drawn from the seed, within their ranges") {
  const spec::Case& odd_block = gpus().part("4")->program->cases.at(2);
  CHECK(odd_block.draw(7) == odd_block.draw(7));
  CHECK(odd_block.draw(7) != odd_block.draw(8));
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const uint64_t threads = odd_block.draw(seed).at("threads");
    CHECK((threads > 32 && threads < 64 && threads % 2 == 1));
  }
}

TEST_CASE("a spec means the same however it was typed") {
  const std::string part = "gpus/1-peaks.yaml", machine = "machines/cluster.yaml";
  const auto score_with = [](const std::string& file, const std::string& from,
                             const std::string& to) {
    const SpecCopy copy;
    copy.edit(file, from, to);
    return mark_part("1", source_path("reference/gpus"), true,
                     spec::load_assignment(copy.assignment()))
        .score();
  };
  CHECK(score_with(machine, "clock: 2.4 GHz", "clock: 2.9 GHz") < 16);
  for (const char* clock : {"clock:2.4 GHz", "Clock: 2.4 GHz", "clock: 2,4 GHz",
                            "clock:\u00A02.4\u00A0GHz", "clock: 2 400 MHz", "clock: 2,400,000 kHz"})
    CHECK_MESSAGE(score_with(machine, "clock: 2.4 GHz", clock) == 16, clock);
  CHECK(score_with(machine, "  cpus: 2\n  gpus: 4\n  links", "\tcpus: 2\n\tgpus: 4\n\tlinks") ==
        16);
  CHECK(score_with(part, "key: gpu_peak(cluster, single)",
                   "key: 2 × gpu_peak(cluster,single) · 0,5") == 16);
  CHECK(contains(complaint(machine, "clock: 2.4 GHz", "clock: 2,400 MHz"),
                 "'2,400' can be read in two ways. Write 2.400 or 2400."));

  const SpecCopy copy;
  copy.edit(part, "title: Peak rates", "title: Peaks: what a node can do");
  CHECK(spec::load_assignment(copy.assignment()).parts[0].title == "Peaks: what a node can do");
}

TEST_CASE("a spec that is too large is refused by its size") {
  CHECK(contains(
      complaint("machines/cluster.yaml", "nodes: 192", "nodes: 192 #" + std::string(4 << 20, 'x')),
      "larger than 4 MiB"));
}

}  // TEST_SUITE("spec")
