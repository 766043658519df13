#include "service/http/client.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <memory>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::http {
namespace {

constexpr size_t kMostReplyBytes = 32 * kMiB;
constexpr long kSilentSeconds = 20;

size_t take_body(const char* bytes, size_t /*one*/, size_t size, Response* reply) {
  reply->body.append(bytes, size);
  return reply->body.size() > kMostReplyBytes ? 0 : size;
}

size_t take_header(const char* bytes, size_t /*one*/, size_t size, Response* reply) {
  const std::string_view line(bytes, size);
  if (const size_t colon = line.find(':'); colon != std::string_view::npos)
    reply->headers.emplace(lower(line.substr(0, colon)), trim(line.substr(colon + 1)));
  return size;
}

std::string part_of(const std::string& address, CURLUPart which) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
  char* part = nullptr;
  if (curl_url_set(url.get(), CURLUPART_URL, address.c_str(), 0) != CURLUE_OK) return "";
  curl_url_get(url.get(), which, &part, 0);
  const std::unique_ptr<char, void (*)(void*)> owned(part, curl_free);
  return part ? part : "";
}

}  // namespace

std::string origin_of(const std::string& address) {
  const std::string scheme = part_of(address, CURLUPART_SCHEME);
  const std::string port = part_of(address, CURLUPART_PORT);
  if (!is_one_of(scheme, "http|https")) return "";
  return fmt::format("{}://{}{}{}", scheme, part_of(address, CURLUPART_HOST),
                     port.empty() ? "" : ":", port);
}

bool is_private_on_the_way(const std::string& address) {
  const std::string host = part_of(address, CURLUPART_HOST);
  const bool is_here = host == "localhost" || host == "[::1]" ||
                       (host.starts_with("127.") && is_whole_number(replace_all(host, ".", "")));
  return origin_of(address).starts_with(is_here ? "http" : "https");
}

Response fetch(const std::string& method, const std::string& address, const Fields& headers,
               std::string_view body) {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (origin_of(address).empty())
    throw CannotRun(fmt::format("'{}' is no web address.", printable(address, 200)));
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> lines(nullptr, curl_slist_free_all);
  for (const auto& [name, value] : headers) {
    const std::string line = fmt::format("{}: {}", name, join(split_words(value), " "));
    lines.reset(curl_slist_append(lines.release(), line.c_str()));
  }
  Response reply;
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(handle.get(), option, value);
  };
  set(CURLOPT_URL, address.c_str());
  set(CURLOPT_USERAGENT, "warpmark");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kSilentSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
  set(CURLOPT_HTTPHEADER, lines.get());
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_WRITEDATA, &reply);
  set(CURLOPT_HEADERFUNCTION, take_header);
  set(CURLOPT_HEADERDATA, &reply);
  if (method == "POST") {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    set(CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
  }
  if (const CURLcode code = curl_easy_perform(handle.get()); code != CURLE_OK)
    throw CannotRun(
        fmt::format("{} gave no answer ({}).", origin_of(address), curl_easy_strerror(code)));
  long status = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &status);
  reply.status = static_cast<int>(status);
  return reply;
}

}  // namespace warpmark::http
