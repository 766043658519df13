#pragma once

#include "service/identity/handshakes.hpp"
#include "service/term/term.hpp"

/// Signing in by OpenID Connect uses the code flow with PKCE. `browser` is a cookie's random value,
/// which ties the end of a sign-in to the browser that began it.
namespace warpmark::identity {

inline constexpr const char* kOpenIdCallback = "/sign-in/done";

/// Returns the provider's address to which the browser goes.
std::string begin_sign_in(term::Term& term, Handshakes& handshakes, const std::string& browser,
                          const std::string& next);

struct SignedIn {
  std::string person;
  /// This is the path of the page to go on to.
  std::string next;
};

SignedIn finish_sign_in(term::Term& term, Handshakes& handshakes, const std::string& browser,
                        const http::Fields& query);

}  // namespace warpmark::identity
