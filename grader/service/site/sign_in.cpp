#include <fmt/format.h>

#include "service/http/client.hpp"
#include "service/identity/lti.hpp"
#include "service/site/handlers.hpp"
#include "service/site/page.hpp"
#include "service/term/tokens.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

using term::TokenKind;

constexpr int64_t kSessionSeconds = int64_t{30} * 24 * 3600;
constexpr int64_t kHandshakeCookieSeconds = 3600;
constexpr int64_t kTerminalLinkSeconds = 600;
constexpr int64_t kMostSessions = 50;
constexpr size_t kLongestNextPath = 300;

std::string limited_token(Visit& visit, TokenKind kind, const std::string& person,
                          std::optional<int64_t> seconds) {
  visit.site.count(person, {"sign-ins", 30, 30});
  visit.database().run(
      "DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens WHERE person = ? AND kind = "
      "'session' ORDER BY made DESC LIMIT -1 OFFSET ?)",
      {person, kMostSessions});
  return term::issue_token(visit.term, kind, person, seconds);
}

Response start_session(Visit& visit, const identity::SignedIn& signed_in) {
  // A second visit by the same person keeps the session, so that their other tabs go on working.
  std::string session = visit.cookie("session");
  if (term::owner_of_token(visit.term, TokenKind::Session, session) != signed_in.person)
    session = limited_token(visit, TokenKind::Session, signed_in.person, kSessionSeconds);
  Response response = http::redirect_to(signed_in.next);
  visit.set_cookie(response, "session", session, kSessionSeconds);
  return response;
}

std::string owner_of_link(Visit& visit, const std::string& token) {
  std::string id = term::owner_of_token(visit.term, TokenKind::Link, token);
  if (!person_behind(visit, id))
    throw Refusal(
        401, "This link is incomplete, or has been withdrawn. Ask the instructor for a new one.");
  return id;
}

template <class Begin>
Response begin_handshake(Visit& visit, Begin begin) {
  const std::string known = visit.cookie("browser");
  const std::string browser =
      known.size() == term::random_token().size() && http::escaped(known) == known
          ? known
          : term::random_token();
  Response response = http::redirect_to(begin(browser));
  visit.set_cookie(response, "browser", browser, kHandshakeCookieSeconds);
  return response;
}

/// These pages have no session behind them, so a platform may show them in a frame.
Response framable(Response response, const std::string& form_target = "'self'") {
  std::string& policy = response.headers.find("Content-Security-Policy")->second;
  policy = replace_all(replace_all(policy, "frame-ancestors 'none'", "frame-ancestors *"),
                       "form-action 'self'", "form-action " + form_target);
  response.headers.emplace("Cross-Origin-Resource-Policy", "cross-origin");
  return response;
}

}  // namespace

Response health(Visit& visit) {
  visit.database().number("SELECT count(*) FROM course");
  return {200, "text/plain", "ok\n"};
}

Response asset(Visit& visit) {
  const auto found = visit.site.assets.find(visit.argument);
  if (found == visit.site.assets.end()) throw not_found();
  const std::string& name = found->first;
  return {200,
          name.ends_with(".js")    ? "text/javascript"
          : name.ends_with(".css") ? "text/css"
          : name.ends_with(".svg") ? "image/svg+xml"
                                   : "text/plain",
          found->second,
          {{"Cache-Control", "public, max-age=31536000, immutable"},
           {"Content-Security-Policy", "default-src 'none'; script-src 'self'"}}};
}

Response refusal_page(const Visit& visit, const Refusal& refusal) {
  const char* title = refusal.status == 401   ? "Sign in"
                      : refusal.status == 404 ? "Not found"
                                              : "That did not work";
  Page page(visit, title);
  page.leaf("h1", {}, title);
  page.paragraph(refusal.what());
  if (refusal.status == 401 && visit.course->sign_in) {
    const std::string& path = visit.request->path;
    const bool can_return = path.starts_with("/a/") || path.starts_with("/staff/");
    page.link(http::with_query("/sign-in", {{"next", can_return ? path : "/"}}),
              "Sign in with " + visit.course->sign_in->label, "button primary");
  }
  if (refusal.status == 401 && !visit.course->platforms.empty())
    page.paragraph("You can also open the assignment on your course's platform.");
  if (visit.person) page.link("/", "To the course", "button");
  return visit.request->path.starts_with("/lti/") ? framable(page.reply(refusal.status))
                                                  : page.reply(refusal.status);
}

Response join_by_link(Visit& visit) {
  return start_session(visit, {owner_of_link(visit, visit.argument), "/"});
}

Response log_terminal_in(Visit& visit) {
  const std::string id = owner_of_link(visit, identity::text_in(visit.json_body(), "link"));
  return json_reply({{"token", limited_token(visit, TokenKind::Api, id, std::nullopt)},
                     {"id", id},
                     {"course", visit.course->title}},
                    201);
}

Response begin_openid(Visit& visit) {
  // Only a plain path of this site is followed afterwards.
  const std::string next = visit.query("next");
  const bool is_own = next.size() <= kLongestNextPath && next.starts_with('/') &&
                      !next.starts_with("//") &&
                      http::escaped(next) == replace_all(next, "/", "%2F");
  return begin_handshake(visit, [&](const std::string& browser) {
    return identity::begin_sign_in(visit.term, visit.site.handshakes, browser, is_own ? next : "/");
  });
}

Response finish_openid(Visit& visit) {
  return start_session(
      visit, identity::finish_sign_in(visit.term, visit.site.handshakes, visit.cookie("browser"),
                                      visit.request->query));
}

Response lti_keys(Visit& visit) {
  return json_reply(
      {{"keys", json::array({identity::public_jwk_of(identity::signing_key(visit.term))})}});
}

Response lti_login(Visit& visit) {
  const http::Fields& login = visit.request->method == "POST" ? visit.form : visit.request->query;
  if (visit.request->headers["sec-fetch-dest"] != "iframe" ||
      identity::is_for_deep_linking(login)) {
    return begin_handshake(visit, [&](const std::string& browser) {
      return identity::begin_launch(visit.term, visit.site.handshakes, browser, login);
    });
  }
  // Browsers withhold cookies inside another site's frame, so the launch starts over in a window.
  Page page(visit, "Open the course");
  page.leaf("h1", {}, "Go on in a new window");
  page.paragraph("The button works once. To open the assignment again, reload this page.");
  page.open("p").leaf("a",
                      {{"href", http::with_query("/lti/login", login)},
                       {"target", "_blank"},
                       {"rel", "noopener"},
                       {"class", "button primary"}},
                      "Open the assignment");
  return framable(page.reply());
}

Response lti_launch(Visit& visit) {
  const identity::Launch launch =
      identity::take_launch(visit.term, visit.site.handshakes, visit.form);
  if (!launch.ticket.empty())
    return http::redirect_to(http::with_query("/lti/finish", {{"ticket", launch.ticket}}));
  Page page(visit, "Choose an assignment");
  page.leaf("h1", {}, "Choose an assignment");
  if (launch.choices.empty())
    page.paragraph("The course has no assignment yet. Add one under Settings.");
  for (const auto& [title, token] : launch.choices) {
    page.open("form", {{"method", "post"},
                       {"action", launch.return_url},
                       {"class", "choice-row"},
                       {"data-plain", ""}});
    page.hidden("JWT", token).button(title).close();
  }
  return framable(page.reply(), http::origin_of(launch.return_url));
}

Response lti_finish(Visit& visit) {
  return start_session(
      visit, identity::finish_launch(visit.term, visit.site.handshakes, visit.cookie("browser"),
                                     visit.query("ticket")));
}

Response account_page(Visit& visit) {
  Page page(visit, "Account");
  page.leaf("h1", {}, visit.person->label());
  page.paragraph(fmt::format("You are signed in as {}.", visit.person->id), "faint");
  page.card("From a terminal")
      .paragraph(
          "On Linux, the command warpmark login takes your personal link, or one from here that "
          "lasts ten minutes. Then warpmark submit hands a folder in.");
  page.action("/account", "Make a link for the terminal", {{"do", "terminal"}}).close();
  page.card("Sign out")
      .paragraph("Your work stays on the server. Sign out on any computer that others use too.");
  page.action("/account", "Sign out", {{"do", "sign-out"}}).close();
  return page.reply();
}

Response change_account(Visit& visit) {
  if (visit.form["do"] == "terminal") {
    visit.site.count(visit.person->id, {"sign-ins", 30, 30});
    return visit.go_to("/account", "Run: warpmark login " +
                                       term::new_link(visit.term, *visit.course, visit.person->id,
                                                      kTerminalLinkSeconds));
  }
  term::revoke_token(visit.term, visit.session);
  Response response = visit.go_to("/");
  visit.set_cookie(response, "session", "", 0);
  return response;
}

}  // namespace warpmark::site
