#include "models/performance.hpp"

#include <fmt/format.h>

#include <cmath>

namespace warpmark::models {
namespace {

constexpr Quantity kOneFmaPerCycle{2, {.flop = 1, .cycle = -1}};
constexpr double kBytesInASector = 32;

const char* precision_name(Quantity word) {
  const double bytes = value_as(word, kBytes);
  if (bytes != 4 && bytes != 8) throw ModelError("a precision is 4 B or 8 B");
  return bytes == 4 ? "single" : "double";
}

}  // namespace

Worked node_cpu_peak(const Machine& machine, Quantity word) {
  const double cpus = machine.number("node.cpus");
  const double cores = machine.number("cpu.cores");
  const double fmas = machine.number("cpu.fmas_per_cycle");
  const double lanes = machine.get("cpu.vector_width", kBytes).value / value_as(word, kBytes);
  const Quantity clock = machine.get("cpu.clock", kFrequency);
  return {cpus * cores * fmas * lanes * kOneFmaPerCycle * clock,
          fmt::format("{} CPUs × {} cores × {} vector FMA a cycle × {} lanes × 2 FLOP × {}", cpus,
                      cores, fmas, lanes, to_string(clock))};
}

Worked gpu_peak(const Machine& machine, Quantity word) {
  const double sms = machine.number("gpu.sms");
  const double subpartitions = machine.number("gpu.subpartitions");
  const double fmas = machine.number(std::string("gpu.fmas_per_cycle.") + precision_name(word));
  const Quantity clock = machine.get("gpu.clock", kFrequency);
  return {sms * subpartitions * fmas * kOneFmaPerCycle * clock,
          fmt::format("{} SMs × {} subpartitions × {} FMA a cycle × 2 FLOP × {}", sms,
                      subpartitions, fmas, to_string(clock))};
}

Worked all_gpus_of_node(const Machine& machine, Quantity per_gpu) {
  const double gpus = machine.number("node.gpus");
  return {gpus * per_gpu, fmt::format("{} GPUs × {}", gpus, to_string(per_gpu))};
}

Worked all_nodes(const Machine& machine, Quantity per_node) {
  const double nodes = machine.number("nodes");
  return {nodes * per_node, fmt::format("{} nodes × {}", nodes, to_string(per_node))};
}

Worked matmul_work(Quantity n) {
  return {{2 * std::pow(value_as(n, kNumber), 3), kFlops}, fmt::format("2 × {}³ FLOP", n.value)};
}

Worked compute_time(Quantity work, Quantity rate) {
  return {work / rate, fmt::format("{} ÷ {}", to_string(work), to_string(rate))};
}

Worked node_link_bandwidth(const Machine& machine) {
  const double links = machine.number("node.links");
  const Quantity each = machine.get("link.bandwidth", kBandwidth);
  return {links * each, fmt::format("{} links × {}", links, to_string(each))};
}

Worked matrix_transfer_time(Quantity matrices, Quantity n, Quantity word, Quantity bandwidth) {
  return {matrices * n * n * word / bandwidth,
          fmt::format("{} matrices × {}² × {} ÷ {}", matrices.value, n.value, to_string(word),
                      to_string(bandwidth))};
}

Worked speedup(Quantity time_before, Quantity time_after) {
  return {time_before / time_after,
          fmt::format("{} ÷ {}", to_string(time_before), to_string(time_after))};
}

Worked bytes_in_flight(const Machine& machine) {
  const Quantity latency = machine.get("gpu.dram.latency", kCycles);
  const Quantity clock = machine.get("gpu.clock", kFrequency);
  const Quantity bandwidth = machine.get("gpu.dram.bandwidth", kBandwidth);
  return {latency / clock * bandwidth,
          fmt::format("{} ÷ {} × {}", to_string(latency), to_string(clock), to_string(bandwidth))};
}

Worked threads_to_saturate(Quantity in_flight, Quantity bytes_per_thread) {
  return {in_flight / bytes_per_thread,
          fmt::format("{} ÷ {} a thread", to_string(in_flight), to_string(bytes_per_thread))};
}

Worked row_kernel_sectors(Quantity width, Quantity height, Quantity matrices, Quantity word) {
  const auto sectors = [&](Quantity count) {
    return std::ceil(value_as(count * word, kBytes) / kBytesInASector);
  };
  const double of_matrices = value_as(matrices, kNumber) * height.value * sectors(width);
  const double elements = width.value * height.value;
  return {{(of_matrices + sectors(height)) / elements, kNumber},
          fmt::format("({} sectors of the matrices + {} of row values) ÷ {} elements", of_matrices,
                      sectors(height), elements)};
}

}  // namespace warpmark::models
