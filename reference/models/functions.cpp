#include "models/functions.hpp"

#include <fmt/format.h>

#include <array>

#include "models/cuda_memory.hpp"
#include "models/distributed.hpp"
#include "models/general.hpp"
#include "models/hypercube.hpp"
#include "models/performance.hpp"
#include "models/portability.hpp"
#include "models/speedup.hpp"
#include "models/wrap.hpp"

namespace warpmark::models {
namespace {

void add_performance_functions(FunctionTable& table) {
  table.insert({
      {"all_gpus_of_node", wrap(all_gpus_of_node)},
      {"all_nodes", wrap(all_nodes)},
      {"bytes_in_flight", wrap(bytes_in_flight)},
      {"compute_time", wrap(compute_time)},
      {"gpu_peak", wrap(gpu_peak)},
      {"matmul_work", wrap(matmul_work)},
      {"matrix_transfer_time", wrap(matrix_transfer_time)},
      {"node_cpu_peak", wrap(node_cpu_peak)},
      {"node_link_bandwidth", wrap(node_link_bandwidth)},
      {"row_kernel_sectors", wrap(row_kernel_sectors)},
      {"speedup", wrap(speedup)},
      {"threads_to_saturate", wrap(threads_to_saturate)},
  });
}

void add_series_functions(FunctionTable& table) {
  table.insert({
      {"crossing", wrap(crossing)},
      {"first_reaching", wrap(first_reaching)},
      {"maximum", wrap(maximum)},
      {"plateau", wrap(plateau)},
      {"plateau_high", wrap(plateau_high)},
      {"plateau_low", wrap(plateau_low)},
  });
}

constexpr std::array kTopics{
    add_cuda_memory_functions, add_distributed_functions, add_general_functions,
    add_hypercube_functions,   add_performance_functions, add_portability_functions,
    add_series_functions,      add_speedup_functions,
};

FunctionTable all_functions() {
  FunctionTable all;
  for (const auto add : kTopics) {
    FunctionTable topic;
    add(topic);
    all.merge(topic);
    if (!topic.empty())
      throw std::logic_error(fmt::format("two functions are called '{}'", topic.begin()->first));
  }
  return all;
}

}  // namespace

void expect_arguments(const std::vector<Value>& values, size_t count) {
  if (values.size() != count)
    throw ModelError(fmt::format("the function takes {} arguments, not {}", count, values.size()));
}

Quantity as_quantity(const Value& value) {
  if (const auto* quantity = std::get_if<Quantity>(&value)) return *quantity;
  throw ModelError("a number is needed here, not " + describe(value));
}

const List& as_list(const Value& value) {
  if (const auto* list = std::get_if<List>(&value)) return *list;
  throw ModelError("a list is needed here, not " + describe(value));
}

std::string describe(const Value& value) {
  constexpr std::array kNames{"a number", "a machine", "a column of data", "a list", "text"};
  return kNames.at(value.index());
}

std::string to_string(const Value& value, int digits) {
  if (const auto* quantity = std::get_if<Quantity>(&value)) return to_string(*quantity, digits);
  if (const auto* list = std::get_if<List>(&value)) return to_string(*list, digits);
  if (const auto* machine = std::get_if<const Machine*>(&value)) return (*machine)->name;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  return describe(value);
}

const FunctionTable& functions() {
  static const FunctionTable table = all_functions();
  return table;
}

}  // namespace warpmark::models
