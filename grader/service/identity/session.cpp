#include "service/identity/session.hpp"

#include "service/http/client.hpp"
#include "service/identity/lti.hpp"
#include "service/term/tokens.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

using term::now;

constexpr size_t kMostPages = 1000;
constexpr int64_t kKeptTokenSeconds = 600;

std::string next_page_of(const http::Response& reply) {
  for (const std::string& link : split(join(reply.headers.all("link"), ","), '<')) {
    const size_t end = link.find('>');
    if (end != std::string::npos && contains(replace_all(link.substr(end), "\"", ""), "rel=next"))
      return link.substr(0, end);
  }
  return "";
}

}  // namespace

http::Response Session::call(const std::string& method, const std::string& address,
                             http::Fields headers, const std::string& body) {
  if (!http::is_private_on_the_way(address))
    throw CannotRun("the platform gave an address that does not start with https://.");
  if (token_.empty() || now() > token_end_) fetch_token();
  headers.emplace("Authorization", "Bearer " + token_);
  http::Response reply = http::fetch(method, address, headers, body);
  if (reply.status == 401) token_.clear();
  return reply;
}

std::vector<json> Session::pages_of(const std::string& first, const char* type) {
  std::vector<json> pages;
  for (std::string address = first; !address.empty();) {
    // The token is never sent on to another host, whatever a page's link says.
    if (http::origin_of(address) != http::origin_of(first) || pages.size() >= kMostPages)
      throw CannotRun("the platform's list goes on at another host, or has no end.");
    const http::Response reply = call("GET", address, {{"Accept", type}});
    pages.push_back(json_of(reply, platform_.name));
    if (!pages.back().is_structured()) throw CannotRun("the platform's list is no JSON.");
    address = next_page_of(reply);
  }
  return pages;
}

void Session::fetch_token() {
  const json assertion{{"iss", platform_.client_id}, {"sub", platform_.client_id},
                       {"aud", platform_.token_url}, {"iat", now() - 5},
                       {"exp", now() + 300},         {"jti", term::random_token()}};
  const http::Fields form{
      {"grant_type", "client_credentials"},
      {"client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
      {"client_assertion", sign(assertion, signing_key(store_))},
      {"scope", scope_}};
  token_ = text_in(
      json_of(http::fetch("POST", platform_.token_url, {}, form.encoded()), platform_.token_url),
      "access_token");
  token_end_ = now() + kKeptTokenSeconds;
}

}  // namespace warpmark::identity
