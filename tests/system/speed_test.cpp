#include <doctest/doctest.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "lab.hpp"
#include "support/text.hpp"

TEST_SUITE("speed") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string waves(const std::string& name) {
  return read_file(source_path("tests/data/labs/speed-tiers/" + name + "/f.cu"));
}

const std::string kWaves = R"(program:
  machine: card
  files: [f.cu]
  call:
    function: waves
    parameters:
      - {name: in, type: float, count: n, from: 1, to: 2}
      - {name: out, type: float, count: n, output: true}
      - {name: n, type: int, value: n}
  arguments: [n]
  cases: [{name: big, arguments: {n: 131072}}]
checks:
  - {kind: results, tolerance: 1e-4}
  - {kind: speed, credits: 6, measure: kernels, tiers: [{limit: 1.2, credits: 6}, {limit: 60, credits: 2}]}
)";

}  // namespace

TEST_CASE("a class earns by its tiers, and is ranked under pseudonyms") {
  const std::string right = waves("spec/reference");
  const Lab lab(kWaves, {{"reference/f.cu", right}});
  const Folder hand_ins({{"quick/f.cu", right},
                         {"middling/f.cu", edited(waves("slow"), "<<<1, 32>>>", "<<<4, 256>>>")},
                         {"crawling/f.cu", waves("slow")},
                         {"onhost/f.cu", waves("host")},
                         {"mistaken/f.cu", edited(right, "k < 200", "k < 20")}});
  const Folder out;
  test::warpmark({"grade", lab.string(), hand_ins.string(), "--out", out.string()});
  const auto result_of = [&](const std::string& id) {
    return nlohmann::json::parse(read_file(out.path() / "results" / (id + ".json")));
  };
  CHECK(result_of("quick")["score"] == 10);
  CHECK(result_of("middling")["score"] == 6);
  CHECK(result_of("crawling")["score"] == 4);
  CHECK(result_of("mistaken")["score"] == 0);
  CHECK(result_of("onhost")["parts"][0]["review"][0]["code"] == "work-on-host");

  const std::string board = read_file(out.path() / "leaderboard.html");
  CHECK(contains(board, "modelled for the NVIDIA A40"));
  size_t last = 0;
  for (const std::string id : {"quick", "middling", "crawling"}) {
    const std::string pseudonym = result_of(id)["student"]["pseudonym"];
    CHECK_FALSE(contains(board, id));
    CHECK(contains(read_file(out.path() / "feedback" / (id + ".html")), pseudonym));
    REQUIRE(contains(board, pseudonym));
    CHECK(std::exchange(last, board.find(pseudonym)) < board.find(pseudonym));
  }
  CHECK_FALSE(result_of("mistaken")["student"].contains("pseudonym"));
}

TEST_CASE("validate warns of tiers that lie closer together than the model's error") {
  const auto report_for = [](const std::string& limit) {
    const Lab lab(edited(kWaves, "limit: 60", "limit: " + limit),
                  {{"reference/f.cu", waves("spec/reference")},
                   {"template/f.cu", "void waves(const float*, float*, int) {}"},
                   {"handout/handout.md", "Waves"}});
    const Command validated = test::warpmark({"validate", lab.string(), "--quick"});
    CHECK(validated.status == 0);
    return validated.output;
  };
  CHECK(contains(report_for("1.45"), "warning: "));
  CHECK_FALSE(contains(report_for("1.55"), "warning: "));
}

TEST_CASE("work in another stream or from an earlier call gains nothing") {
  const std::string kernel = R"(__global__ void go(float* d, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) d[i] = 2 * d[i];
}
)";
  const Lab lab(
      R"(program: {machine: card, files: [f.cu], harness: [main.cpp], cases: [{name: one}]}
checks:
  - {kind: results}
  - {kind: speed, credits: 6, scale: {full: 1.5, zero: 4}}
  - {kind: assert, holds: launches <= 2 and shared_bytes == 0 B and sectors <= 2 * reference.sectors}
  - {kind: uses, forbid: {instructions: [atom, red]}}
)",
      {{"reference/f.cu", kernel + "void prepare(float*, int) {}\nvoid twice(float* d, int n) { "
                                   "go<<<256, 256>>>(d, n); }"},
       {"main.cpp", R"(#include <warpmark/device_array.hpp>
void prepare(float*, int);
void twice(float*, int);
int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  auto values = harness.uniform<float>(1 << 18, 1, 2);
  warpmark::DeviceArray<float> device(values);
  prepare(device.data(), 1 << 18);
  warpmark::begin_section();
  twice(device.data(), 1 << 18);
  warpmark::end_section();
  device.download(values);
  harness.report("values", values);
})"}});
  const auto marked = [&](const std::string& before, const std::string& timed) {
    return score_and_verdict(lab.mark(
        {{"f.cu",
          kernel +
              fmt::format(
                  "void prepare(float* d, int n) {{ {} }}\nvoid twice(float* d, int n) {{ {} }}",
                  before, timed)}}));
  };
  CHECK(marked("",
               "cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); go<<<1, 32, "
               "0, s>>>(d, n);") == "4 too-slow");
  CHECK(marked("go<<<1, 32>>>(d, n);", "go<<<1, 1>>>(d, 0);") == "4 - review untimed-work");
}

TEST_CASE("a host program is timed in rounds beside the reference") {
  const auto program = [](int milliseconds, const char* value) {
    return fmt::format("#include <unistd.h>\nint work(int x) {{ usleep({}); return {}; }}",
                       1000 * milliseconds, value);
  };
  const Lab lab(R"(program:
  toolchain: cpp
  files: [work.cpp]
  call: {function: work, returns: int, parameters: [{name: x, type: int, from: 1, to: 1000000}]}
  cases: [{name: one}]
checks:
  - {kind: results}
  - {kind: speed, credits: 6, tiers: [{limit: 1 h, credits: 6}]}
)",
                {{"reference/work.cpp", program(1, "x + 1")}});
  const result::Part marks = lab.mark({{"work.cpp", program(20, "x + 1")}});
  REQUIRE(marks.figures.size() == 1);
  CHECK(marks.figures[0].is_measured);
  CHECK(marks.figures[0].seconds >= 0.02);
  CHECK(marks.score() == 10);
  CHECK(lab.mark({{"work.cpp", program(0, "x")}}).score() == 0);
}

}  // TEST_SUITE("speed")
