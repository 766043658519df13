#pragma once

#include <type_traits>
#include <utility>

#include "models/functions.hpp"

namespace warpmark::models {

void expect_arguments(const std::vector<Value>& values, size_t count);

template <class Parameter>
decltype(auto) argument_as(const Value& value) {
  if constexpr (std::is_same_v<Parameter, Value>) {
    return value;
  } else if constexpr (std::is_same_v<Parameter, Quantity>) {
    return as_quantity(value);
  } else if constexpr (std::is_same_v<Parameter, List>) {
    return as_list(value);
  } else {
    if (const auto* held = std::get_if<const Parameter*>(&value)) return **held;
    throw ModelError(std::is_same_v<Parameter, Machine> ? "a machine is needed here"
                                                        : "a column of data is needed here");
  }
}

/// Makes a function callable from specs. Parameters may be quantities, lists, machines, series or
/// any `Value`, and the result a `Worked`, `WorkedList`, `WorkedValue` or string.
template <class Result, class... Parameters>
Function wrap(Result (*function)(Parameters...)) {
  return [function](const std::vector<Value>& values) -> WorkedValue {
    expect_arguments(values, sizeof...(Parameters));
    const auto call = [&]<size_t... I>(std::index_sequence<I...>) {
      return function(argument_as<std::remove_cvref_t<Parameters>>(values[I])...);
    };
    Result result = call(std::index_sequence_for<Parameters...>{});
    if constexpr (std::is_same_v<Result, std::string>) {
      return {std::move(result), ""};
    } else {
      return {std::move(result.value), std::move(result.working)};
    }
  };
}

}  // namespace warpmark::models
