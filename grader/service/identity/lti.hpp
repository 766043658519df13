#pragma once

#include "service/identity/openid.hpp"

/// An LTI 1.3 launch takes three requests. The platform's own POST brings no cookie, so the browser
/// is recognised only in the third, a plain GET in a window of its own.
namespace warpmark::identity {

inline constexpr const char* kLaunchPath = "/lti/launch";
inline constexpr const char* kChoosePath = "/lti/choose";

/// Returns the course's private key, which is made at the first use.
std::string signing_key(term::Store& store);

/// Deep linking starts no session, so it needs no cookie and can stay in the platform's frame.
bool is_for_deep_linking(const http::Fields& login);
/// Returns the platform's address to which the browser goes.
std::string begin_launch(term::Term& term, Handshakes& handshakes, const std::string& browser,
                         const http::Fields& login);

struct Launch {
  /// A link to a resource gives a ticket for finish_launch().
  std::string ticket;
  /// Deep linking gives the address to post a choice to, and the signed choices by title.
  std::string return_url;
  std::vector<std::pair<std::string, std::string>> choices;
};

Launch take_launch(term::Term& term, Handshakes& handshakes, const http::Fields& form);
SignedIn finish_launch(term::Term& term, Handshakes& handshakes, const std::string& browser,
                       const std::string& ticket);

}  // namespace warpmark::identity
