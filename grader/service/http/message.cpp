#include "service/http/message.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <memory>

#include "support/text.hpp"

namespace warpmark::http {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

std::string unescaped(const std::string& text) {
  const std::string spaced = replace_all(text, "+", " ");
  int size = 0;
  const CurlText plain(
      curl_easy_unescape(nullptr, spaced.c_str(), static_cast<int>(spaced.size()), &size),
      curl_free);
  return plain ? std::string(plain.get(), size) : "";
}

}  // namespace

std::string Fields::operator[](const std::string& name) const {
  const auto first = lower_bound(name);
  return first == end() || first->first != name ? "" : first->second;
}

std::vector<std::string> Fields::all(const std::string& name) const {
  std::vector<std::string> values;
  for (auto [each, last] = equal_range(name); each != last; ++each) values.push_back(each->second);
  return values;
}

Fields Fields::decoded(std::string_view text) {
  Fields fields;
  for (const std::string& pair : split(text, '&')) {
    if (const size_t equals = pair.find('='); equals != std::string::npos)
      fields.emplace(unescaped(pair.substr(0, equals)), unescaped(pair.substr(equals + 1)));
  }
  return fields;
}

std::string Fields::encoded() const {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : *this) pairs.push_back(escaped(name) + "=" + escaped(value));
  return join(pairs, "&");
}

std::string escaped(std::string_view text) {
  if (text.empty()) return "";
  const CurlText safe(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())),
                      curl_free);
  return safe ? safe.get() : "";
}

std::string with_query(const std::string& address, const Fields& query) {
  return query.empty() ? address : address + (contains(address, "?") ? "&" : "?") + query.encoded();
}

Response redirect_to(const std::string& address) { return {303, "", "", {{"Location", address}}}; }

Response download(const std::string& name, std::string bytes) {
  return {200,
          "application/octet-stream",
          std::move(bytes),
          {{"Content-Disposition", fmt::format("attachment; filename*=UTF-8''{}", escaped(name))}}};
}

}  // namespace warpmark::http
