#pragma once

#include <map>
#include <mutex>

#include "service/http/message.hpp"
#include "service/identity/jwt.hpp"

namespace warpmark::identity {

/// Handshakes hold what a sign-in needs between two requests, for ten minutes and in memory alone.
class Handshakes {
 public:
  /// Returns the random name under which the facts are kept.
  std::string keep(const char* purpose, json facts);
  /// A name works once. Throws http::Refusal.
  json take(const char* purpose, const std::string& name);

  /// Checks the signature, issuer, audience, times and nonce of an ID token, and returns its
  /// claims. Throws http::Refusal, or CannotRun if the keys cannot be fetched.
  json claims_of(const std::string& token, const std::string& keys_url, const std::string& issuer,
                 const std::string& client_id, const std::string& nonce);

 private:
  json keys_at(const std::string& address, bool afresh);

  std::mutex lock_;
  std::map<std::string, std::pair<int64_t, json>> kept_;
  std::map<std::string, std::pair<int64_t, json>> keys_;
};

/// Returns the reply's JSON. Throws CannotRun, with the reply's words, unless its status is 2xx.
json json_of(const http::Response& reply, const std::string& from);

}  // namespace warpmark::identity
