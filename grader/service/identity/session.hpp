#pragma once

#include "service/http/message.hpp"
#include "service/identity/jwt.hpp"
#include "service/term/store.hpp"

namespace warpmark::identity {

/// A Session calls one platform's services under one access token. Its calls throw CannotRun.
class Session {
 public:
  Session(term::Store& store, const term::Platform& platform, std::string scope)
      : store_(store), platform_(platform), scope_(std::move(scope)) {}

  http::Response call(const std::string& method, const std::string& address, http::Fields headers,
                      const std::string& body = "");
  /// Returns all pages of a list, and never only some.
  std::vector<json> pages_of(const std::string& first, const char* type);

 private:
  void fetch_token();

  term::Store& store_;
  const term::Platform& platform_;
  std::string scope_;
  std::string token_;
  int64_t token_end_ = 0;
};

}  // namespace warpmark::identity
