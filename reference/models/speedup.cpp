#include "models/speedup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/wrap.hpp"

namespace warpmark::models {
namespace {

constexpr int64_t kMostWorkers = 1'000'000;

double share_in(Quantity share) {
  const double value = value_as(share, kNumber);
  if (value < 0 || value > 1) throw ModelError("a share lies between 0 and 1");
  return value;
}

/// Rounds up, but ignores rounding error just above a whole number.
double whole_above(double value) { return std::ceil(value * (1 - 1e-12)); }

std::string as_time(double seconds) { return to_string(Quantity{seconds, kTime}); }

Worked latest_of(const Numbers& ends) {
  std::vector<std::string> texts;
  std::ranges::transform(ends, std::back_inserter(texts), as_time);
  return {{std::ranges::max(ends), kTime},
          fmt::format("the latest of the workers' ends ({})", fmt::join(texts, ", "))};
}

}  // namespace

Worked parallel_efficiency(Quantity speedup, Quantity cores) {
  return {speedup / cores, fmt::format("{} ÷ {} cores", to_string(speedup), to_string(cores))};
}

Worked total_overhead(Quantity serial_time, Quantity parallel_time, Quantity cores) {
  return {cores * parallel_time - serial_time,
          fmt::format("{} cores × {} − {}", to_string(cores), to_string(parallel_time),
                      to_string(serial_time))};
}

Worked amdahl_speedup(Quantity serial, Quantity cores) {
  const double f = share_in(serial);
  const double p = value_as(cores, kNumber);
  return {{1 / (f + (1 - f) / p)}, fmt::format("1 ÷ ({:g} + {:g} ÷ {:g})", f, 1 - f, p)};
}

Worked amdahl_cores(Quantity serial, Quantity speedup) {
  const double f = share_in(serial);
  const double s = value_as(speedup, kNumber);
  if (s * f >= 1) throw ModelError("no number of cores reaches this speed-up");
  return {{whole_above((1 - f) / (1 / s - f))},
          fmt::format("{:g} ÷ (1 ÷ {:g} − {:g}), rounded up", 1 - f, s, f)};
}

Worked amdahl_serial_share(Quantity speedup, Quantity cores) {
  const double s = value_as(speedup, kNumber);
  const double p = value_as(cores, kNumber);
  if (p <= 1) throw ModelError("one core says nothing about the serial share");
  return {{(1 / s - 1 / p) / (1 - 1 / p)},
          fmt::format("(1 ÷ {0:.5g} − 1 ÷ {1:g}) ÷ (1 − 1 ÷ {1:g})", s, p)};
}

Worked gustafson_speedup(Quantity serial, Quantity cores) {
  const double s = share_in(serial);
  const double p = value_as(cores, kNumber);
  return {{s + (1 - s) * p}, fmt::format("{:g} + {:g} × {:g}", s, 1 - s, p)};
}

Worked chunk_efficiency(Quantity chunk, Quantity iteration, Quantity overhead) {
  const Quantity useful = chunk * iteration;
  return {useful / (useful + overhead),
          fmt::format("{0} × {1} ÷ ({0} × {1} + {2})", to_string(chunk), to_string(iteration),
                      to_string(overhead))};
}

Worked least_chunk(Quantity efficiency, Quantity iteration, Quantity overhead) {
  const double e = share_in(efficiency);
  if (e == 1) throw ModelError("no chunk is so large that its overhead vanishes");
  return {{whole_above(e / (1 - e) * value_as(overhead / iteration, kNumber))},
          fmt::format("{:g} ÷ {:g} × {} ÷ {}, rounded up", e, 1 - e, to_string(overhead),
                      to_string(iteration))};
}

Worked block_schedule_time(const List& tasks, Quantity workers) {
  const Numbers times = numbers_of(tasks, kTime);
  Numbers ends(whole_number(workers, 1, kMostWorkers));
  size_t next = 0;
  for (size_t worker = 0; worker < ends.size(); ++worker) {
    const size_t count = (times.size() + ends.size() - 1 - worker) / ends.size();
    for (size_t i = 0; i < count; ++i) ends[worker] += times[next++];
  }
  return latest_of(ends);
}

Worked task_pool_time(const List& tasks, Quantity workers) {
  Numbers ends(whole_number(workers, 1, kMostWorkers));
  for (const double time : numbers_of(tasks, kTime)) *std::ranges::min_element(ends) += time;
  return latest_of(ends);
}

Worked pipeline_time(const List& stages, Quantity items) {
  const Numbers times = numbers_of(stages, kTime);
  if (times.empty()) throw ModelError("a pipeline needs a stage");
  const double first = std::accumulate(times.begin(), times.end(), 0.0);
  const double slowest = std::ranges::max(times);
  const double further = value_as(items, kNumber) - 1;
  return {{first + further * slowest, kTime},
          fmt::format("{} for the first item + {:g} × {} of the slowest stage", as_time(first),
                      further, as_time(slowest))};
}

Worked master_worker_time(Quantity tasks, Quantity handling, Quantity work, Quantity workers) {
  const double master = value_as(tasks * handling, kTime);
  const double worker = value_as(tasks * (handling + work) / workers, kTime);
  return {{std::max(master, worker), kTime},
          fmt::format("the longer of the master's {} and a worker's {}", as_time(master),
                      as_time(worker))};
}

void add_speedup_functions(FunctionTable& table) {
  table.insert({{"amdahl_cores", wrap(amdahl_cores)},
                {"amdahl_serial_share", wrap(amdahl_serial_share)},
                {"amdahl_speedup", wrap(amdahl_speedup)},
                {"block_schedule_time", wrap(block_schedule_time)},
                {"chunk_efficiency", wrap(chunk_efficiency)},
                {"gustafson_speedup", wrap(gustafson_speedup)},
                {"least_chunk", wrap(least_chunk)},
                {"master_worker_time", wrap(master_worker_time)},
                {"parallel_efficiency", wrap(parallel_efficiency)},
                {"pipeline_time", wrap(pipeline_time)},
                {"task_pool_time", wrap(task_pool_time)},
                {"total_overhead", wrap(total_overhead)}});
}

}  // namespace warpmark::models
