#include "marking/benchmark/sweep/points.hpp"

#include <fmt/format.h>

#include "marking/benchmark/timers.hpp"
#include "marking/checks/incidents.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

Section section_of(const spec::Column& column) {
  if (column.section == "upload") return kUpload;
  return column.section == "compute" ? kCompute : kDownload;
}

std::optional<double> bandwidth_of(const Reading& reading, Section section, double accesses) {
  const std::vector<size_t>& calls = reading.calls[section];
  if (calls.empty()) return std::nullopt;
  const auto bytes_of = [&](uint64_t count, uint64_t copied) {
    return section == kCompute ? accesses * static_cast<double>(reading.array_bytes() * count)
                               : static_cast<double>(copied);
  };
  for (const Timing& timing : timings_of(reading, section)) {
    const bool is_whole = section == kCompute ? timing.count == reading.repetitions
                                              : timing.bytes >= reading.array_bytes();
    if (timing.flaws() == 0 && is_whole)
      return bytes_of(timing.count, timing.bytes) / timing.seconds;
  }
  double seconds = 0;
  uint64_t copied = 0;
  for (const size_t index : calls) {
    seconds += reading.trace.calls[index].end - reading.trace.calls[index].start;
    copied += reading.trace.calls[index].bytes;
  }
  return seconds > 0 ? std::optional(bytes_of(calls.size(), copied) / seconds) : std::nullopt;
}

}  // namespace

spec::Arguments PointReader::arguments_at(uint64_t x) const {
  spec::Arguments arguments = table_.sweep->arguments;
  arguments[table_.x.name] = x;
  return arguments;
}

Point PointReader::point_at(uint64_t x) const {
  return {x, static_cast<double>(arguments_at(x).at(workload_.elements))};
}

std::string PointReader::step_at(size_t index) const {
  const std::vector<uint64_t>& values = table_.sweep->values;
  return fmt::format("{}, {} of {}: {}", table_.file, index + 1, values.size(),
                     join(program_.command_line(arguments_at(values[index])), " "));
}

runner::Request PointReader::request_at(uint64_t x) const {
  runner::Request request = marker_.request_for(arguments_at(x));
  // Large runs skip the replay, since small runs already reveal the element type and the warm-ups.
  constexpr double kMostReplayedElements = 5e7;
  if (point_at(x).elements > kMostReplayedElements) request.settings.replay_factor = 0;
  return request;
}

bool PointReader::read(const evidence::Run& run, Point& point) {
  Reading reading(run, workload_, arguments_at(point.x));
  if (!reading.main || reading.rejected || reading.fatal_fault() || reading.overrunning_copy())
    return false;
  if (scales_anything(*reading.main)) element_bytes_ = reading.element_bytes;
  if (element_bytes_ > 0) reading.element_bytes = element_bytes_;
  point.memory_bytes = static_cast<double>(run.outcome.peak_memory_bytes);
  for (const trace::Allocation& allocation : run.trace.allocations) {
    if (allocation.kind == trace::MemoryKind::Device)
      point.memory_bytes += static_cast<double>(allocation.bytes);
  }
  point.bandwidths.clear();
  for (const spec::Column& column : table_.columns) {
    const auto bandwidth = bandwidth_of(reading, section_of(column), workload_.accesses);
    if (!bandwidth) return false;
    point.bandwidths.push_back(*bandwidth);
  }
  return true;
}

std::string PointReader::as_csv(const std::vector<Point>& points, const char* source) const {
  std::string csv = table_.x.name;
  for (const spec::Column& column : table_.columns)
    csv += fmt::format(",{} [{}]", column.name, column.unit.name);
  csv += ",source\n";
  for (const Point& point : points) {
    csv += std::to_string(point.x);
    for (size_t i = 0; i < table_.columns.size(); ++i)
      csv += fmt::format(",{:.6g}", point.bandwidths[i] / table_.columns[i].unit.scale);
    csv += fmt::format(",{}{}\n", source,
                       point.extrapolated ? fmt::format(" and {}", checks::kExtrapolated) : "");
  }
  return csv;
}

result::Finding explain_failure(const runner::Runner& runner, evidence::Run& run,
                                const runner::Request& request) {
  runner.resolve_lines({&run});
  result::Finding finding{
      "no-data",
      fmt::format("The program {} without all of the launches and copies that are to be measured.",
                  run.ending)};
  if (const auto incidents = checks::incidents_of(run); !incidents.empty()) {
    finding = {incidents.back().code, incidents.back().message, incidents.back().where.file,
               incidents.back().where.line};
  }
  finding.observed = fmt::format("with the arguments {}. {}", join(request.arguments, " "),
                                 checks::first_failed_call(run.trace));
  finding.hint = "`warpmark check` says more about what is wrong.";
  return finding;
}

}  // namespace warpmark::benchmark
