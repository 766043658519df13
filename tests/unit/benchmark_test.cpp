#include <doctest/doctest.h>
#include <fmt/format.h>

#include "fixtures.hpp"
#include "marking/checks/check.hpp"
#include "marking/checks/settling.hpp"
#include "support/text.hpp"

// The checks of the benchmark, on traces that are written here.
TEST_SUITE("benchmark") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

using trace::Call;
using trace::CallKind;

constexpr uint64_t kElements = 1'000'004;
constexpr uint64_t kBytes = 8 * kElements;
constexpr uint64_t kPiece = kBytes / 4;
constexpr uint64_t kLaunches = 7;
constexpr uint64_t kDevice = uint64_t{1} << 60;
constexpr uint64_t kPinned = uint64_t{1} << 40;
constexpr uint64_t kInput = uint64_t{1} << 30;
constexpr uint64_t kOutput = uint64_t{1} << 31;

const std::string kPlainReport = "H2D {u} ms {U} GB/s\nkernel {k} ms {K} GB/s\nD2H {d} ms {D} GB/s";

/// The array is copied in four pieces, to or from these places in a block of the host.
struct HostSide {
  uint64_t block = kInput;
  uint64_t block_bytes = kBytes;
  std::array<uint64_t, 4> offsets{0, kPiece, 2 * kPiece, 3 * kPiece};
};

struct Benchmark {
  /// u, k and d are milliseconds, us, ks and ds seconds, and U, K and D GB/s. k1 is k for one
  /// launch, and u1 is u divided likewise.
  std::string report = kPlainReport;
  HostSide up;
  HostSide down;
  bool waits_for_launches = true;
  bool times_launches_by_events = false;
  bool restarts_for_download = true;
  /// The indices of two calls that race.
  std::optional<std::pair<size_t, size_t>> race;
  static constexpr size_t kFirstLaunch = 6;
  static constexpr size_t kFirstDownload = kFirstLaunch + kLaunches + 1;

  evidence::Run run_at(const trace::Slowdown& speed) const {
    evidence::Run run;
    trace::Trace& trace = run.trace;
    trace.allocations = {{kDevice, kBytes}};
    if (const HostSide& side = up.block == kPinned ? up : down; side.block == kPinned)
      trace.allocations.push_back({kPinned, side.block_bytes, trace::MemoryKind::Pinned});
    trace.launches = {{.kernel = "scale",
                       .where = {"scale.cu", 1},
                       .grid = {200, 1, 1},
                       .block = {256, 1, 1},
                       .reads = {0},
                       .writes = {0},
                       .effect = {trace::ElementType::Double, 8, 0, 0, {{0, kElements, 1}}}}};
    double now = 1;
    double busy_until = now;
    const auto add = [&](Call call, double seconds) {
      call.stack = static_cast<int>(trace.calls.size());
      trace.stacks.push_back({{}, {{"scale.cu", call.stack + 1}}});
      call.start = call.kind == CallKind::ReadClock ? now : std::max(now, busy_until);
      call.end = call.start + seconds;
      busy_until = std::max(busy_until, call.end);
      now = call.is_transfer() ? call.end : now + 3e-6 * (call.launch + 1) * speed.compute;
      trace.calls.push_back(call);
      return call.start;
    };
    const auto clock = [&] { return add({.kind = CallKind::ReadClock}, 0); };
    const auto copy = [&](CallKind kind, const HostSide& side, double seconds) {
      for (size_t i = 0; i < 4; ++i) {
        Call call{.kind = kind, .target = kDevice + i * kPiece, .bytes = kPiece};
        call.source = side.block + side.offsets.at(i);
        if (kind == CallKind::Download) std::swap(call.source, call.target);
        if (side.block != kPinned) call.host_block = side.block;
        if (side.block != kPinned) call.host_block_bytes = side.block_bytes;
        add(call, seconds / 4);
      }
    };
    const double t0 = clock();
    copy(CallKind::Upload, up, 3.371e-4 * speed.upload);
    const double t1 = clock();
    if (times_launches_by_events) add({.kind = CallKind::RecordEvent}, 0);
    for (uint64_t i = 0; i < kLaunches; ++i)
      add({.kind = CallKind::Launch, .launch = 0}, 2.913e-5 * speed.compute);
    const double launches_end = busy_until;
    if (times_launches_by_events) add({.kind = CallKind::RecordEvent}, 0);
    if (waits_for_launches) now = busy_until;
    const double t2 = clock();
    copy(CallKind::Download, down, 3.119e-4 * speed.download);
    const double t3 = clock();
    if (times_launches_by_events)
      add({.kind = CallKind::ReadEvents, .target = kFirstDownload, .source = kFirstLaunch}, 0);
    if (race) {
      trace.host_faults.push_back({trace::HostFault::Race, static_cast<int>(race->second),
                                   static_cast<int>(race->first), "A race.", "", 1, race->second});
    }
    run.outcome.output = printed(t1 - t0, (times_launches_by_events ? launches_end : t2) - t1,
                                 t3 - (restarts_for_download ? t2 : t1));
    return run;
  }

  std::string printed(double u, double k, double d) const {
    const double gigabytes = kBytes / 1e9;
    const std::map<std::string, double> values{{"u", u * 1e3},
                                               {"k", k * 1e3},
                                               {"d", d * 1e3},
                                               {"us", u},
                                               {"ks", k},
                                               {"ds", d},
                                               {"U", gigabytes / u},
                                               {"K", 2 * kLaunches * gigabytes / k},
                                               {"D", gigabytes / d},
                                               {"k1", k * 1e3 / kLaunches},
                                               {"u1", u * 1e3 / kLaunches}};
    std::string text = report;
    for (const auto& [name, value] : values) {
      const std::string digits = fmt::format("{:.6f}", value);
      text = replace_all(text, fmt::format("{{{}}}", name), digits);
      text = replace_all(text, fmt::format("{{{},}}", name), replace_all(digits, ".", ","));
    }
    return text;
  }

  result::Part marks() const {
    const spec::Part& part = *gpus().part("4");
    const spec::Program& program = *part.program;
    const spec::Case& timed =
        *std::ranges::find(program.cases, "a million elements", &spec::Case::name);
    std::vector<evidence::Run> runs;
    for (const trace::Slowdown& speed : timed.speeds) runs.push_back(run_at(speed));
    const spec::Arguments arguments{
        {"size", kElements}, {"repetitions", kLaunches}, {"blocks", 200}, {"threads", 256}};
    const std::vector<checks::Trial> trials{{program, timed, arguments, runs}};
    std::vector<checks::Observation> observations;
    for (const checks::ProgramCheck& check : checks::make_checks(gpus(), part).on_runs)
      check.judge(trials, observations);
    result::Part marks{part.id, part.title, part.credits};
    checks::settle(program, observations, {}, marks);
    return marks;
  }

  std::string verdict() const { return verdict_of(marks()); }
};

}  // namespace

TEST_CASE("a figure that is not what its unit or label says is one finding") {
  const std::string transfers = "H2D {u} ms {U} GB/s\nD2H {d} ms {D} GB/s\n";
  const std::string kernel = "kernel {k} ms {K} GB/s\n";
  for (const auto& [report, words] : std::vector<std::pair<std::string, std::string>>{
           {"up took {u} seconds at {U} GB/s\nrun {k} s {K} GB/s\ndown {d} s {D} GB/s", "unit"},
           {transfers + "kernel {ks} ms {K} GB/s", "computation's time is not in the unit"},
           {transfers + "Kernel time (us): {k}\nKernel bandwidth: {K} GB/s", "unit"},
           {transfers + "kernel_time_s={k} kernel_gb_per_s={K}", "unit"},
           {"Hin: {u,} s, {U,} GB/s\nRechnen: {k,} s, {K,} GB/s\nHer: {d,} s, {D,} GB/s", "unit"},
           {"section | time [s] | GB/s\nin | {u} | {U}\nrun | {k} | {K}\nout | {d} | {D}", "unit"},
           {"h2d_ms,kernel_ms,d2h_ms,a,b,c\n{us},{ks},{ds},{U},{K},{D}", "unit"},
           {"      H2D  Kernel  D2H\nTime(s)  {u}  {k}  {d}\nGB/s  {U}  {K}  {D}", "unit"},
           {kernel + "upload {d} ms {D} GB/s\ndownload {u} ms {U} GB/s", "printed as the download"},
           {kernel + "CPU -> GPU: {d} ms, GPU -> CPU: {u} ms\n{U} GB/s {D} GB/s", "printed as"},
           {kernel + "HostToDevice\n {d} ms {D} GB/s\nDeviceToHost\n {u} ms {U} GB/s",
            "printed as"},
           {kernel + "Host to device: {u} ms {U} GB/s\nHost to device: {d} ms {D} GB/s",
            "download's time is printed as the upload's"},
           {"H2D {u} ms {U} GB/s\nkernel {d} ms {D} GB/s\nD2H {k} ms {K} GB/s", "printed as"},
           {"H2D {k} ms {K} GB/s\nkernel {d} ms {D} GB/s\nD2H {u} ms {U} GB/s", "printed as"},
           {"section;time [ms];bandwidth [GB/s]\nin;{U};{u}\nrun;{K};{k}\nout;{D};{d}",
            "each other's labels"},
           {transfers + "kernel time per launch: {k} ms, {K} GB/s", "that of one"},
           {transfers + "kernel: {k} ms per iteration, {K} GB/s", "that of one"},
           {transfers + "kernel total: {k} ms, per launch: {k} ms, {K} GB/s", "that of one"},
           {transfers + "Total kernel time: {k1} ms, {K} GB/s", "as the total"},
           {kernel + "H2D: {u1} ms, {U} GB/s\nD2H {d} ms {D} GB/s", "not what its timer measured"},
           {transfers + "kernel {k} ms {K} Gbit/s", "does not follow"},
           {transfers + "kernel {k} ms {K} MB/s", "does not follow"}}) {
    const result::Part marks = Benchmark{report}.marks();
    INFO(report);
    CHECK(verdict_of(marks) == "bandwidth-wrong");
    CHECK((!marks.findings.empty() && contains(marks.findings[0].message, words)));
  }
}

TEST_CASE("a label that is right, foreign or unclear costs nothing") {
  const std::string transfers = "H2D {u} ms {U} GB/s\nD2H {d} ms {D} GB/s\n";
  const std::string kernel = "kernel {k} ms {K} GB/s\n";
  for (const std::string& report : std::vector<std::string>{
           kPlainReport,
           "{d} {D} {k1} {K} {us} {U}",
           "{u} ms {U} GB/s H2D {k} ms {K} GB/s kernel {d} ms {D} GB/s D2H",
           "{u} ms {U} GB/s\nupload\n{d} ms {D} GB/s\ndownload\n{k} ms {K} GB/s\nkernel",
           "Copying to device\nCopying to host\n{u} ms {U} GB/s\n{k} ms {K} GB/s\n{d} ms {D} GB/s",
           "kernel {k} ms {K} GB/s, in {u} ms {U} GB/s, out {d} ms {D} GB/s",
           "D2H/H2D/kernel ms: {d} {u} {k}\nGB/s: {D} {U} {K}",
           "Hin: {us,} s, {U,} GB/s\nRechnen: {ks,} s, {K,} GB/s\nHer: {ds,} s, {D,} GB/s",
           "H2D {u} min {U} GB/s\nkernel(s): {k} {K} GB/s\nthe GPU's answer: {d} H {D} GB/s",
           "t[ms],k[s],t[ms],a,b,c\n{u},{ks},{d},{U},{K},{D},ok",
           kernel + "Device <- Host {u} ms {U} GB/s\nHost <- Device {d} ms {D} GB/s",
           kernel + "to device from host {u} ms {U} GB/s\nto host from device {d} ms {D} GB/s",
           kernel + "download to the GPU {u} ms {U} GB/s\nupload to the CPU {d} ms {D} GB/s",
           kernel + "Host <-> Device {u} ms {U} GB/s\nHost <-> Device {d} ms {D} GB/s",
           kernel + "host to device {u} ms {U} GB/s\nhost to device, reverse {d} ms {D} GB/s",
           kernel + "cudaMemcpy2D {u} ms {U} GB/s\ncudaMemcpy2D {d} ms {D} GB/s",
           transfers + "kernel {k1} ms per launch, {k} ms total, {K} GB/s",
           transfers + "kernel {k} ms (per launch {k1} ms) {K} GB/s",
           transfers + "kernel (16 MB per launch): {k} ms {K} GB/s",
           transfers + "kernel, one wait per launch: {k} ms {K} GB/s",
           transfers + "kernel bandwidth per launch: {K} GB/s {k} ms",
           transfers + "Total time per launch: {k1} ms {K} GB/s",
           transfers + "Tiempo total por lanzamiento: {k1} ms {K} GB/s",
           transfers + "Averages\nkernel total: {k1} ms {K} GB/s",
           transfers + "average kernel time: {k} ms {K} GB/s",
           transfers + "kernel {k} ms, that is {k} ns per element, {K} GB/s",
           transfers + "kernel time in milli-seconds: {k}, {K} GB/s",
           transfers + "核函数：{k} 毫秒，{K} GB/s"}) {
    INFO(report);
    CHECK(Benchmark{report}.verdict() == "-");
  }
}

TEST_CASE("a download's timer that holds the launches is a finding under a clear label only") {
  Benchmark benchmark{.restarts_for_download = false};
  CHECK(benchmark.verdict() == "transfer-in-timed-region");
  for (const char* label : {"kernel + D2H", "until the download is done", "retour"}) {
    benchmark.report = edited(kPlainReport, "D2H", label);
    CHECK(benchmark.verdict() == "- review:transfer-in-timed-region");
  }
}

TEST_CASE("a download's timer must not start while the launches run") {
  CHECK(Benchmark{.times_launches_by_events = true}.verdict() == "-");
  CHECK(Benchmark{.waits_for_launches = false, .times_launches_by_events = true}.verdict() ==
        "timer-not-synchronized");
}

TEST_CASE("each piece has its own place in a host array") {
  const std::array<uint64_t, 4> forgotten{};
  const std::array<uint64_t, 4> as_bytes{0, kPiece / 8, kPiece / 4, 3 * kPiece / 8};
  const std::array<uint64_t, 4> reversed{3 * kPiece, 2 * kPiece, kPiece, 0};
  const std::array<uint64_t, 4> in_turns{0, kPiece, 0, kPiece};
  for (const auto& offsets : {forgotten, as_bytes, reversed}) {
    CHECK(Benchmark{.up = {.offsets = offsets}}.verdict() == "wrong-result");
    CHECK(Benchmark{.down = {.offsets = offsets}}.verdict() == "wrong-result");
    CHECK(Benchmark{.down = {kOutput, kBytes + 8, offsets}}.verdict() == "wrong-result");
    CHECK(Benchmark{.up = {kInput, 0}, .down = {kInput, 0, offsets}}.verdict() == "wrong-result");
  }
  const HostSide folded{.offsets = forgotten};
  const result::Part marks = Benchmark{.up = folded, .down = folded}.marks();
  REQUIRE(verdict_of(marks) == "wrong-result");
  CHECK(marks.findings[0].expected == "a copy from element 250001 of the host's array");
  CHECK(marks.findings[0].observed == "a copy from element 0");

  const auto both_ways = [](const HostSide& side) {
    return Benchmark{.up = side, .down = side}.verdict();
  };
  CHECK(Benchmark{.down = {kOutput}}.verdict() == "-");
  CHECK(Benchmark{.down = {kOutput, kPiece, forgotten}}.verdict() == "-");
  CHECK(both_ways({.offsets = reversed}) == "-");
  CHECK(both_ways({kPinned, 2 * kPiece, in_turns}) == "-");
  CHECK(both_ways({kPinned, 64 << 20, forgotten}) == "-");
  CHECK(both_ways({kPinned, kBytes, forgotten}) == "- review:wrong-result");
}

}  // TEST_SUITE("benchmark")
