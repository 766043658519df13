#include "models/functions.hpp"

#include <fmt/format.h>

#include <utility>

#include "models/performance.hpp"

namespace warpmark::models {
namespace {

template <class Parameter>
Parameter argument(const Value& value) {
  using Plain = std::remove_cvref_t<Parameter>;
  if constexpr (std::is_same_v<Plain, Quantity>) {
    return as_quantity(value);
  } else {
    if (const auto* held = std::get_if<const Plain*>(&value)) return **held;
    throw ModelError(std::is_same_v<Plain, Machine> ? "a machine is needed here"
                                                    : "a column of data is needed here");
  }
}

template <class... Parameters>
Function wrap(Worked (*function)(Parameters...)) {
  return [function](const std::vector<Value>& values) {
    if (values.size() != sizeof...(Parameters)) {
      throw ModelError(fmt::format("the function takes {} arguments, not {}", sizeof...(Parameters),
                                   values.size()));
    }
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return function(argument<Parameters>(values[I])...);
    }
    (std::index_sequence_for<Parameters...>{});
  };
}

Worked smaller(Quantity a, Quantity b) { return {value_as(b, a.dimension) < a.value ? b : a, ""}; }

Worked if_below(Quantity value, Quantity limit, Quantity below, Quantity otherwise) {
  return {value.value < value_as(limit, value.dimension) ? below : otherwise, ""};
}

}  // namespace

Quantity as_quantity(const Value& value) {
  if (const auto* quantity = std::get_if<Quantity>(&value)) return *quantity;
  throw ModelError("a number is needed here, not a machine or a column of data");
}

const std::map<std::string, Function>& functions() {
  static const std::map<std::string, Function> table{
      {"all_gpus_of_node", wrap(all_gpus_of_node)},
      {"all_nodes", wrap(all_nodes)},
      {"bytes_in_flight", wrap(bytes_in_flight)},
      {"compute_time", wrap(compute_time)},
      {"crossing", wrap(crossing)},
      {"first_reaching", wrap(first_reaching)},
      {"gpu_peak", wrap(gpu_peak)},
      {"if_below", wrap(if_below)},
      {"matmul_work", wrap(matmul_work)},
      {"matrix_transfer_time", wrap(matrix_transfer_time)},
      {"maximum", wrap(maximum)},
      {"min", wrap(smaller)},
      {"node_cpu_peak", wrap(node_cpu_peak)},
      {"node_link_bandwidth", wrap(node_link_bandwidth)},
      {"plateau", wrap(plateau)},
      {"plateau_high", wrap(plateau_high)},
      {"plateau_low", wrap(plateau_low)},
      {"row_kernel_sectors", wrap(row_kernel_sectors)},
      {"speedup", wrap(speedup)},
      {"threads_to_saturate", wrap(threads_to_saturate)},
  };
  return table;
}

}  // namespace warpmark::models
