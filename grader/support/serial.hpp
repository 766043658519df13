#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "support/error.hpp"

/// Everything that warpmark stores or sends for its own use is CBOR, which holds any bytes and any
/// double. A field that a record lacks keeps its default, so a new field needs no new format.
namespace warpmark {

/// Makes a struct convertible to and from nlohmann::json. It compiles only if it lists every field.
#define WARPMARK_FIELDS(Type, ...)                                   \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, __VA_ARGS__) \
  [[maybe_unused]] inline void name_all_fields(const Type& whole) {  \
    [[maybe_unused]] const auto& [__VA_ARGS__] = whole;              \
  }

std::string to_cbor(const nlohmann::json& value);
/// Throws nlohmann::json::exception for damaged bytes.
nlohmann::json from_cbor(std::string_view bytes);

/// Returns what `read` does. If the data has another shape, it throws CannotRun about `what`.
template <class Read>
auto read_or_fail(const std::string& what, Read read) {
  try {
    return read();
  } catch (const nlohmann::json::exception& error) {
    throw CannotRun(what + " is damaged (" + error.what() + ").");
  }
}

}  // namespace warpmark
