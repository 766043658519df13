#include "marking/report/recognition.hpp"

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace warpmark::report {

bool is_report(std::string_view text) {
  if (contains(text, R"(<meta name="generator" content="warpmark")")) return true;
  const nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
  return json.contains("format") && (json.contains("parts") || json.contains("launches"));
}

}  // namespace warpmark::report
