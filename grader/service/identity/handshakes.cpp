#include "service/identity/handshakes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "service/http/client.hpp"
#include "service/term/tokens.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

using term::now;

constexpr int64_t kHandshakeSeconds = 600;
constexpr size_t kMostHandshakes = 10'000;
/// Two servers' clocks may differ by this much.
constexpr double kLeewaySeconds = 30;
constexpr int64_t kKeptKeysSeconds = 3600;

[[noreturn]] void refuse_token(const std::string& why) {
  throw http::Refusal(401, fmt::format("The sign-in was refused, since {}. Start again, and tell "
                                       "the instructor if it happens twice.",
                                       why));
}

}  // namespace

json json_of(const http::Response& reply, const std::string& from) {
  if (reply.status / 100 != 2)
    throw CannotRun(fmt::format("{} answered {}: {}", from, reply.status,
                                printable(join(split_words(reply.body), " "), 300)));
  return json::parse(reply.body, nullptr, false);
}

std::string Handshakes::keep(const char* purpose, json facts) {
  const std::lock_guard held(lock_);
  if (kept_.size() >= kMostHandshakes)
    std::erase_if(kept_, [](const auto& each) { return each.second.first < now(); });
  if (kept_.size() >= kMostHandshakes)
    kept_.erase(
        std::ranges::min_element(kept_, {}, [](const auto& each) { return each.second.first; }));
  std::string name = term::random_token();
  kept_[purpose + name] = {now() + kHandshakeSeconds, std::move(facts)};
  return name;
}

json Handshakes::take(const char* purpose, const std::string& name) {
  const std::lock_guard held(lock_);
  auto found = kept_.extract(purpose + name);
  if (!found || found.mapped().first < now()) refuse_token("it was used before, or took too long");
  return std::move(found.mapped().second);
}

json Handshakes::keys_at(const std::string& address, bool afresh) {
  {
    const std::lock_guard held(lock_);
    if (const auto known = keys_.find(address);
        !afresh && known != keys_.end() && known->second.first > now())
      return known->second.second;
  }
  json keys = json_of(http::fetch("GET", address), address);
  const std::lock_guard held(lock_);
  keys_[address] = {now() + kKeptKeysSeconds, keys};
  return keys;
}

json Handshakes::claims_of(const std::string& token, const std::string& keys_url,
                           const std::string& issuer, const std::string& client_id,
                           const std::string& nonce) {
  std::optional<json> claims = claims_signed_by(token, keys_at(keys_url, false));
  // A new key need not have a new id, or any.
  if (!claims) claims = claims_signed_by(token, keys_at(keys_url, true));
  if (!claims) refuse_token("its signature is not the provider's");
  if (text_in(*claims, "iss") != issuer) refuse_token("another issuer made it");
  const std::vector<std::string> audience = texts_in(*claims, "aud");
  const std::string party = text_in(*claims, "azp");
  if (std::ranges::count(audience, client_id) == 0 ||
      ((audience.size() > 1 || !party.empty()) && party != client_id))
    refuse_token("it is meant for another service");
  const auto time_in = [&](const char* name) {
    return member_of(*claims, name).is_number() ? claims->at(name).get<double>() : 0;
  };
  const auto present = static_cast<double>(now());
  if (time_in("exp") + kLeewaySeconds < present ||
      std::max(time_in("nbf"), time_in("iat")) - kLeewaySeconds > present)
    refuse_token("it has expired, or a server's clock is wrong");
  if (text_in(*claims, "nonce") != nonce) refuse_token("it belongs to another sign-in");
  if (text_in(*claims, "sub").empty()) refuse_token("it names nobody");
  return *claims;
}

}  // namespace warpmark::identity
