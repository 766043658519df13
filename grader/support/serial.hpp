#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "support/error.hpp"

/// warpmark's own files and messages are CBOR, which holds any bytes and any double. A missing
/// field keeps its default, so adding a field needs no new format.
namespace warpmark {

/// Makes a struct convertible to and from nlohmann::json. Omitting a field is a compile error.
#define WARPMARK_FIELDS(Type, ...)                                   \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, __VA_ARGS__) \
  [[maybe_unused]] inline void name_all_fields(const Type& whole) {  \
    [[maybe_unused]] const auto& [__VA_ARGS__] = whole;              \
  }

std::string to_cbor(const nlohmann::json& value);
nlohmann::json from_cbor(std::string_view bytes);

template <class Read>
auto read_or_fail(const std::string& what, Read read) {
  try {
    return read();
  } catch (const nlohmann::json::exception& error) {
    throw CannotRun(what + " is damaged (" + error.what() + ").");
  }
}

}  // namespace warpmark
