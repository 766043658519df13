#pragma once

#include <string>

/// These functions repair common typing mistakes in YAML, and keep the line numbers.
namespace warpmark::spec {

/// Repairs tab indentation, non-breaking spaces and a missing blank after a key's colon. With
/// `has_marks_in_prose`, it also masks the colons inside plain values.
std::string repair_yaml(const std::string& text, size_t tab_width, bool has_marks_in_prose);
/// Restores the colons that repair_yaml() masked.
std::string as_typed(const std::string& value);

/// Converts decimal commas, thousands separators and signs such as × to expression syntax. Commas
/// inside brackets stay. Throws std::invalid_argument for an ambiguous number such as "1,500".
std::string normalize_numbers(std::string text);

}  // namespace warpmark::spec
