#include "service/identity/openid.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "service/http/client.hpp"
#include "service/identity/accounts.hpp"
#include "service/term/tokens.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

const term::SignIn& settings_of(const term::Course& course) {
  if (!course.sign_in)
    throw http::Refusal(404, "This course has no such sign-in. Use your personal link.");
  return *course.sign_in;
}

json discover(const term::SignIn& settings) {
  const std::string address = settings.issuer + (settings.issuer.ends_with('/') ? "" : "/") +
                              ".well-known/openid-configuration";
  json provider = json_of(http::fetch("GET", address), address);
  if (text_in(provider, "issuer") != settings.issuer)
    throw CannotRun(fmt::format("{} names the issuer '{}'. Write exactly that in course.yaml.",
                                address, printable(text_in(provider, "issuer"), 200)));
  for (const char* endpoint : {"authorization_endpoint", "token_endpoint", "jwks_uri"}) {
    if (!http::is_private_on_the_way(text_in(provider, endpoint)))
      throw CannotRun(fmt::format("{} has no {} that starts with https://.", address, endpoint));
  }
  return provider;
}

json tokens_for(const term::SignIn& settings, const json& provider, http::Fields form) {
  http::Fields headers{{"Accept", "application/json"}};
  if (settings.client_secret.empty()) {
    form.emplace("client_id", settings.client_id);
  } else {
    headers.emplace("Authorization",
                    "Basic " + absl::Base64Escape(http::escaped(settings.client_id) + ":" +
                                                  http::escaped(settings.client_secret)));
  }
  return json_of(http::fetch("POST", text_in(provider, "token_endpoint"), headers, form.encoded()),
                 settings.issuer);
}

/// Many providers give a profile's claims only at their userinfo endpoint.
std::string handle_of(const term::SignIn& settings, const json& provider, const json& claims,
                      const json& tokens) {
  const std::string address = text_in(provider, "userinfo_endpoint");
  if (claims.contains(settings.id_claim) || !http::is_private_on_the_way(address))
    return text_in(claims, settings.id_claim);
  const json profile = json_of(
      http::fetch("GET", address, {{"Authorization", "Bearer " + text_in(tokens, "access_token")}}),
      address);
  return text_in(profile, "sub") == text_in(claims, "sub") ? text_in(profile, settings.id_claim)
                                                           : "";
}

}  // namespace

std::string begin_sign_in(term::Term& term, Handshakes& handshakes, const std::string& browser,
                          const std::string& next) {
  const auto course = term.course();
  const term::SignIn& settings = settings_of(*course);
  const std::string nonce = term::random_token();
  const std::string verifier = term::random_token();
  const std::string state = handshakes.keep(
      "openid", {{"browser", browser}, {"nonce", nonce}, {"verifier", verifier}, {"next", next}});
  return http::with_query(text_in(discover(settings), "authorization_endpoint"),
                          {{"response_type", "code"},
                           {"scope", "openid profile"},
                           {"client_id", settings.client_id},
                           {"redirect_uri", term::base_url(term, *course) + kOpenIdCallback},
                           {"state", state},
                           {"nonce", nonce},
                           {"code_challenge", absl::WebSafeBase64Escape(sha256(verifier))},
                           {"code_challenge_method", "S256"}});
}

SignedIn finish_sign_in(term::Term& term, Handshakes& handshakes, const std::string& browser,
                        const http::Fields& query) {
  const auto course = term.course();
  const term::SignIn& settings = settings_of(*course);
  const json begun = handshakes.take("openid", query["state"]);
  if (browser.empty() || begun.at("browser") != browser)
    throw http::Refusal(401,
                        "This sign-in was begun in another browser, or cookies are off. Allow them "
                        "for this site, and start again.");
  if (query["code"].empty())
    throw http::Refusal(401, "You were not signed in at the provider. Start again.");
  const json provider = discover(settings);
  const json tokens = tokens_for(settings, provider,
                                 {{"grant_type", "authorization_code"},
                                  {"code", query["code"]},
                                  {"redirect_uri", term::base_url(term, *course) + kOpenIdCallback},
                                  {"code_verifier", begun.at("verifier")}});
  const json claims =
      handshakes.claims_of(text_in(tokens, "id_token"), text_in(provider, "jwks_uri"),
                           settings.issuer, settings.client_id, begun.at("nonce"));
  const std::string subject = text_in(claims, "sub");
  if (const term::Person* known = person_of_account(term, *course, settings.issuer, subject))
    return {known->id, begun.at("next")};
  const std::string handle = handle_of(settings, provider, claims, tokens);
  if (handle.empty())
    throw http::Refusal(403, fmt::format("The provider did not tell your `{}`. The instructor "
                                         "should check `id_claim` in course.yaml.",
                                         settings.id_claim));
  const std::string person = people_by_handle(*course)[lower(handle)];
  if (person.empty())
    throw http::Refusal(403, fmt::format("Your account ({}) is not on this course's roster, or is "
                                         "there twice. Ask the instructor to check it.",
                                         printable(handle, 100)));
  if (!tie_account(term, settings.issuer, subject, person))
    throw http::Refusal(403,
                        "Another account has signed in under your id before. Ask the instructor "
                        "to withdraw its access.");
  return {person, begun.at("next")};
}

}  // namespace warpmark::identity
