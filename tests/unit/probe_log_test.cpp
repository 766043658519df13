#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "execution/runner/merge_simulation.hpp"
#include "fixtures.hpp"
#include "gpu/card/lock.hpp"
#include "gpu/card/recording.hpp"
#include "marking/benchmark/sweep/sweep_record.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

TEST_SUITE("probe_log") {

using namespace warpmark;
using doctest::Approx;
using trace::CallKind;
using trace::Fault;
using Record = trace::ProbeRecord;

namespace {

const card::Card kCard{.name = "Card",
                       .uuid = "GPU-1",
                       .l2_bytes = 1e6,
                       .dram_bandwidth = 1e12,
                       .link_bandwidth = 3e10};
constexpr uint64_t kArray = trace::logged_address(0);
constexpr uint64_t kHost = 0x7000;
constexpr uint64_t kBytes = 80'000'000;
constexpr uint64_t kBegan = 5'000'000'000;

/// A log with one array and one kernel. Its times are microseconds of a run that takes a second.
struct Log {
  Log() {
    add({Record::Started});
    add({.kind = Record::Allocate, .values = {0, kBytes}}, 1, 2);
    add({.kind = Record::Kernel, .values = {8, 1, 1, 64, 1, 1}}, 0, 0, "_Z5scalePdm");
  }

  void add(Record record, uint64_t from = 0, uint64_t to = 0, std::string_view payload = {}) {
    record.from = kBegan + 1000 * from;
    record.to = kBegan + 1000 * to;
    record.payload_bytes = static_cast<uint32_t>(payload.size());
    bytes.append(reinterpret_cast<const char*>(&record), sizeof record).append(payload);
  }
  void launch(uint32_t id, uint64_t at, uint64_t start, uint64_t end, uint64_t stream = 0,
              uint16_t apart = 0) {
    add({.kind = Record::Launch, .id = id, .stream = stream, .non_blocking = apart}, at, at + 5);
    add({.kind = Record::Span, .id = id}, start, end);
  }
  card::Recording read() const {
    return card::read_recording(bytes, {}, kCard, {kBegan, kBegan + 1'000'000'000});
  }
  /// Of the calls after the allocation.
  trace::Call call(size_t index) const { return read().trace.calls.at(index + 1); }

  std::string bytes;
};

trace::Trace with_launch(std::vector<Fault> faults) {
  return {.calls = {{.kind = CallKind::Launch, .launch = 0}},
          .launches = {{.kernel = "scale", .faults = std::move(faults)}}};
}

}  // namespace

TEST_CASE("work ends no later than the wait for it, and keeps its length") {
  Log log;
  log.launch(1, 100, 120, 520);
  log.add({.kind = Record::WaitForDevice, .blocks_host = 1}, 110, 515);
  CHECK(log.read().trace.launches.at(0).kernel == "scale");
  CHECK(log.call(0).end == log.call(1).returned);
  CHECK(log.call(0).end - log.call(0).start == Approx(400e-6).scale(0));
}

TEST_CASE("a wait covers the streams that CUDA says, and no others") {
  for (const uint16_t apart : std::array<uint16_t, 2>{0, 1}) {
    Log log;
    log.launch(1, 100, 120, 900, 0x10, apart);
    log.add({Record::WaitForStream}, 110, 500);
    CHECK(log.call(0).end == Approx(apart != 0 ? 900e-6 : 500e-6).scale(0));
  }
  Log joined;
  joined.launch(1, 100, 120, 900, 0x10, 1);
  joined.add({.kind = Record::RecordEvent, .stream = 0x10, .values = {7}, .non_blocking = 1}, 106,
             107);
  joined.add({.kind = Record::StreamWaits, .stream = 0x20, .values = {7}, .non_blocking = 1}, 108,
             109);
  joined.add({.kind = Record::WaitForStream, .stream = 0x20, .non_blocking = 1}, 110, 500);
  CHECK(joined.call(0).end == Approx(500e-6).scale(0));
}

TEST_CASE("events lie as far apart as the program was told, with their work between them") {
  Log log;
  log.add({.kind = Record::RecordEvent, .values = {7, 1}}, 90, 91);
  log.launch(1, 100, 120, 520);
  log.add({.kind = Record::RecordEvent, .values = {8, 1}}, 106, 107);
  log.add({.kind = Record::ReadEvents, .error = 600, .values = {7, 8}}, 108, 109);
  log.add({.kind = Record::ReadEvents, .values = {7, 8, 410'000}}, 600, 601);
  CHECK(log.call(2).start - log.call(0).start == Approx(410e-6).scale(0));
  CHECK(log.call(1).end <= log.call(2).start);
  CHECK(log.call(3).refusal == trace::Refusal::NotReady);
  CHECK(log.call(4).source == 1);
  CHECK(log.call(4).target == 3);
}

TEST_CASE("a lagging clock of the device is put right, and held work ends when it is let go") {
  Log log;
  log.launch(1, 5000, 3000, 3100);
  log.launch(2, 5010, 3150, 3250);
  log.add({.kind = Record::Held, .id = 2}, 0, 7000);
  CHECK(log.call(0).start == Approx(5000e-6).scale(0));
  CHECK(log.call(1).start == Approx(5150e-6).scale(0));
  CHECK(log.call(1).end == Approx(7000e-6).scale(0));
}

TEST_CASE("a host function's clock read takes its place in the stream") {
  Log log;
  log.launch(1, 100, 120, 520);
  log.add({.kind = Record::HostFunction, .id = 2}, 106, 107);
  log.launch(3, 110, 530, 900);
  log.add({.kind = Record::ReadClock, .id = 2, .values = {1}}, 518, 518);
  CHECK(log.call(1).kind == CallKind::ReadClock);
  CHECK(log.call(0).end == log.call(1).start);
  CHECK(log.call(2).end == Approx(900e-6).scale(0));
}

TEST_CASE("refused copies are told apart, and a kernel's fault is charged once") {
  Log log;
  log.add({.kind = Record::Copy, .error = 1, .values = {kArray, kHost, kBytes + 8}}, 10, 11);
  log.add({.kind = Record::Copy, .error = 1, .values = {kHost, kArray, kBytes}}, 12, 13);
  log.launch(1, 100, 120, 520);
  for (const uint64_t at : {600, 700})
    log.add({.kind = Record::WaitForDevice, .error = 700}, at, at + 1);
  log.add({.kind = Record::Crash, .values = {11, kArray + 16}});
  CHECK(log.call(0).refusal == trace::Refusal::Overrun);
  CHECK(log.call(1).refusal == trace::Refusal::WrongDirection);
  CHECK(log.call(4).refusal == trace::Refusal::EarlierFault);
  REQUIRE(log.read().trace.launches[0].faults.size() == 1);
  CHECK(log.read().trace.launches[0].faults[0].kind == Fault::WildAddress);
  CHECK(log.read().trace.crash.on_device_memory);
}

TEST_CASE("figures are held against the wall clock and the card's limits") {
  const auto copy_in = [](uint64_t microseconds) {
    Log log;
    log.add({.kind = Record::Copy, .id = 1, .values = {kArray, kHost, kBytes}}, 10, 20);
    log.add({.kind = Record::Span, .id = 1}, 20, 20 + microseconds);
    return log.read().measurement.implausible;
  };
  CHECK(copy_in(2700).empty());
  CHECK(contains(copy_in(2000), "the link carries 30 GB/s"));
  CHECK(contains(copy_in(2'000'000), "outside the 1 s"));

  const auto replay_in = [](double seconds) {
    Log log;
    const trace::Effect::Run all{0, kBytes / 8, 1, 1, 2};
    log.add({.kind = Record::Effect, .values = {0, 1, 8, kArray, kArray}}, 0, 0,
            {reinterpret_cast<const char*>(&all), sizeof all});
    log.add({.kind = Record::Timed, .values = {0, 1}}, 0, 0,
            {reinterpret_cast<const char*>(&seconds), sizeof seconds});
    return log.read().measurement.implausible;
  };
  CHECK(replay_in(165e-6).empty());
  CHECK(contains(replay_in(100e-6), "DRAM carries 1000 GB/s"));
  CHECK_FALSE(replay_in(NAN).empty());
}

TEST_CASE("whatever a program does to its log, each index in the trace holds") {
  Log log;
  log.add({.kind = Record::Argument, .values = {0, kArray}});
  log.add({.kind = Record::RecordEvent, .values = {7, 1}}, 90, 91);
  log.launch(1, 100, 120, 520);
  log.add({.kind = Record::ReadEvents, .values = {7, 7}}, 600, 601);
  size_t damaged = 0;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    Log changed = log;
    changed.bytes[scramble(seed) % changed.bytes.size()] =
        static_cast<char>(scramble(~seed) % (seed % 2 == 0 ? 32 : 256));
    const card::Recording recording = changed.read();
    const trace::Trace& trace = recording.trace;
    damaged += contains(recording.measurement.implausible, "damaged") ? 1 : 0;
    const bool holds = std::ranges::all_of(trace.calls, [&](const trace::Call& call) {
      return call.stack < std::ssize(trace.stacks) && call.launch < std::ssize(trace.launches) &&
             (call.kind != CallKind::ReadEvents || call.target < trace.calls.size());
    });
    REQUIRE(holds);
  }
  CHECK(damaged > 100);
}

TEST_CASE(
    "the virtual GPU adds what hardware cannot show, and no verdict on whether a kernel ends") {
  const Fault overrun{.kind = Fault::OutOfBounds, .where = {"a.cu", 3}};
  const trace::Trace twin = with_launch({overrun, {.kind = Fault::OverBudget, .fatal = true}});
  trace::Trace quiet = with_launch({});
  runner::merge_simulation(quiet, twin, false);
  REQUIRE(quiet.launches[0].faults.size() == 1);
  CHECK(quiet.launches[0].faults[0].where.line == 3);
  CHECK_FALSE(quiet.launches[0].faults[0].fatal);

  trace::Trace endless = with_launch({});
  runner::merge_simulation(endless, twin, true);
  CHECK(endless.launches[0].faults.size() == 2);

  trace::Trace crashed = with_launch({{.kind = Fault::WildAddress, .fatal = true}});
  runner::merge_simulation(crashed, with_launch({overrun}), false);
  REQUIRE(crashed.launches[0].faults.size() == 1);
  CHECK(crashed.launches[0].faults[0].kind == Fault::OutOfBounds);
  CHECK(crashed.launches[0].faults[0].fatal);
}

TEST_CASE("a job that measures waits for all others, which share the card") {
  const ScratchDirectory unique;
  const std::string uuid = unique.path().filename();
  std::optional<card::Lock> first(std::in_place, uuid, card::Lock::Shared);
  bool second_waited = false;
  std::optional<card::Lock> second(std::in_place, uuid, card::Lock::Shared,
                                   [&] { second_waited = true; });
  CHECK_FALSE(second_waited);
  const card::Lock alone(uuid, card::Lock::Alone, [&] {
    first.reset();
    second.reset();
  });
  CHECK_FALSE(first.has_value());
  struct GaveUp {};
  CHECK_THROWS_AS(card::Lock(uuid, card::Lock::Shared, [] { throw GaveUp(); }), GaveUp);
  fs::remove(card::Lock::file_of(uuid));
}

TEST_CASE("a sweep's record is taken over only for the same sources and kind of card") {
  const test::Folder folder;
  const fs::path file = folder.path() / "sizes.json";
  const auto open = [&](const char* hash, const card::Card& card, bool afresh = false) {
    return benchmark::SweepRecord(file, hash, {"kernel"}, card, afresh);
  };
  open("abc", kCard).add("1 2", {5e9}, 3);
  open("abc", kCard).add("1 2", {6e9}, 3);
  CHECK(open("abc", kCard).samples("1 2") == std::vector<std::vector<double>>{{5e9}, {6e9}});
  CHECK(contains(read_file(file), "GPU-1"));
  CHECK(open("abc", kCard).samples("1 3").empty());
  CHECK(open("abd", kCard).samples("1 2").empty());
  CHECK(open("abc", {"Other"}).samples("1 2").empty());
  CHECK(open("abc", kCard, true).samples("1 2").empty());
  write_file(file, "{\"mine\": 1}");
  CHECK_THROWS_AS(open("abc", kCard), UsageError);
}

}  // TEST_SUITE("probe_log")
