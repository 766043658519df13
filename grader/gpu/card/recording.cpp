#include "gpu/card/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/card/calls.hpp"
#include "gpu/card/plausibility.hpp"
#include "gpu/trace/names.hpp"
#include "support/text.hpp"

namespace warpmark::card {
namespace {

using trace::Effect;
using trace::ProbeRecord;

template <class T>
std::vector<T> items_of(std::string_view payload) {
  std::vector<T> items(payload.size() / sizeof(T));
  payload.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  return items;
}

bool is_from_a_library(std::string_view mangled) {
  return mangled.starts_with("_ZN3cub") || mangled.starts_with("_ZN6thrust");
}

class Reader {
 public:
  Reader(const trace::ProbeOrders& orders, WallClock wall, Recording& recording)
      : orders_(orders),
        recording_(recording),
        trace_(recording.trace),
        calls_(trace_, wall.began) {
    trace_.stacks.emplace_back();
  }

  void read(const ProbeRecord& record, std::string_view payload) {
    const auto& values = record.values;
    const bool allocates =
        record.kind == ProbeRecord::Allocate || record.kind == ProbeRecord::Variable;
    if (allocates && record.error == 0) ++allocations_;
    switch (record.kind) {
      case ProbeRecord::Started: recording_.started = true; return;
      case ProbeRecord::Unusable:
        recording_.unusable = fmt::format("{} gave error {}", printable(payload, 80), record.error);
        return;
      case ProbeRecord::Stack: trace_.stacks.push_back({items_of<uint64_t>(payload)}); return;
      case ProbeRecord::Kernel: return add_kernel(record, payload);
      case ProbeRecord::Argument:
        trace_.launches.at(values[0]).reads.push_back(allocation_at(values[1]));
        return;
      case ProbeRecord::Effect: return add_effect(record, payload);
      case ProbeRecord::Timed:
        static_cast<void>(trace_.launches.at(values[0]));
        recording_.measurement.replays[static_cast<int>(values[0])] = {items_of<double>(payload),
                                                                       values[1] != 0};
        return;
      case ProbeRecord::ReadClock:
        if (record.id != 0) {
          in_host_functions_.emplace(record.id, record);
          return;
        }
        [[fallthrough]];
      default: call_records_.push_back(record);
    }
  }

  /// A host function's clock reads are placed where it was enqueued, as on the virtual GPU.
  void read_calls() {
    for (const ProbeRecord& record : call_records_) {
      calls_.read(record);
      if (record.kind != ProbeRecord::HostFunction) continue;
      for (auto [read, end] = in_host_functions_.equal_range(record.id); read != end; ++read) {
        read->second.stream = record.stream;
        read->second.non_blocking = record.non_blocking;
        calls_.read(read->second);
      }
    }
  }

  void finish() { calls_.finish(); }

 private:
  int allocation_at(uint64_t address) const {
    const int64_t index = trace::logged_allocation(address);
    if (index < 0 || index >= allocations_) throw std::out_of_range("allocation");
    return static_cast<int>(index);
  }

  void add_kernel(const ProbeRecord& record, std::string_view name) {
    const auto at = [&](size_t i) { return static_cast<uint32_t>(record.values.at(i)); };
    if (is_from_a_library(name))
      recording_.measurement.library_launches.insert(static_cast<int>(trace_.launches.size()));
    trace_.launches.push_back({.kernel = printable(trace::plain_name(std::string(name)), 200),
                               .grid = {at(0), at(1), at(2)},
                               .block = {at(3), at(4), at(5)},
                               .shape = static_cast<int>(record.id),
                               .replay_skipped = orders_.replay_factor != 0});
  }

  void add_effect(const ProbeRecord& record, std::string_view payload) {
    const auto& [number, type, element_bytes, source, target, scattered] = record.values;
    trace::Launch& launch = trace_.launches.at(number);
    launch.replay_skipped = false;
    if (target != 0) launch.writes = {allocation_at(target)};
    if (type == static_cast<uint64_t>(trace::ElementType::None)) return;
    Effect effect{static_cast<trace::ElementType>(type),
                  static_cast<int>(element_bytes),
                  allocation_at(source),
                  allocation_at(target),
                  items_of<Effect::Run>(payload),
                  scattered != 0};
    const auto is_sound = [](const Effect::Run& run) {
      return run.begin < run.end && std::isfinite(run.before) && std::isfinite(run.after);
    };
    if (type > static_cast<uint64_t>(trace::ElementType::Int64) || effect.runs.empty() ||
        (element_bytes != 4 && element_bytes != 8) || !std::ranges::all_of(effect.runs, is_sound))
      throw std::out_of_range("effect");
    launch.effect = std::move(effect);
  }

  const trace::ProbeOrders& orders_;
  Recording& recording_;
  trace::Trace& trace_;
  CallReader calls_;
  std::vector<ProbeRecord> call_records_;
  std::multimap<uint32_t, ProbeRecord> in_host_functions_;
  int64_t allocations_ = 0;
};

}  // namespace

Recording read_recording(std::string_view records, const trace::ProbeOrders& orders,
                         const Card& card, WallClock wall) {
  Recording recording{
      .measurement = {card.name, static_cast<double>(wall.ended - wall.began) / 1e9}};
  Reader reader(orders, wall, recording);
  try {
    while (!records.empty()) {
      const ProbeRecord record = items_of<ProbeRecord>(records.substr(0, sizeof record)).at(0);
      const std::string_view payload = records.substr(sizeof record, record.payload_bytes);
      records = records.substr(sizeof record + record.payload_bytes);
      reader.read(record, payload);
    }
    reader.read_calls();
    reader.finish();
  } catch (const std::out_of_range&) {
    recording.trace = {.stacks = {{}}};
    recording.measurement.replays.clear();
    recording.measurement.implausible = "its record is damaged";
  }
  if (recording.measurement.implausible.empty())
    recording.measurement.implausible = first_impossibility(recording, card);
  return recording;
}

}  // namespace warpmark::card
