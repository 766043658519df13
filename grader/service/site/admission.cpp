#include <fmt/format.h>
#include <openssl/crypto.h>

#include <iostream>

#include "service/site/handlers.hpp"
#include "service/site/routes.hpp"
#include "service/term/limits.hpp"
#include "service/term/tokens.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

constexpr Rate kRequests{"requests", 600, 1200};
constexpr Rate kStaffRequests{"requests", 6000, 12'000};
constexpr Rate kHandIns{"hand-ins", 30, 30};
constexpr Rate kJobs{"runs and checks", 30, 30};
constexpr Rate kSignIns{"sign-ins", 6000, 6000};
constexpr uint64_t kMostFormBytes = 64 << 10;

bool is_api(const http::Request& request) { return request.path.starts_with("/api/"); }

/// Returns false unless the path fits the pattern.
bool match(const std::vector<std::string>& path, const char* pattern, std::string& assignment,
           std::string& argument) {
  const std::vector<std::string> wanted = split(pattern, '/');
  if (path.size() < wanted.size() || (path.size() > wanted.size() && wanted.back() != "{rest}"))
    return false;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i].starts_with('{') && wanted[i] != path[i]) return false;
  }
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] == "{assignment}") assignment = path[i];
    if (wanted[i] == "{id}" || wanted[i] == "{rest}")
      argument = wanted[i] == "{id}"
                     ? path[i]
                     : join({path.begin() + static_cast<ptrdiff_t>(i), path.end()}, "/");
  }
  return true;
}

void identify(Visit& visit) {
  const std::string header = visit.request->headers["authorization"];
  const bool has_token = is_api(*visit.request) && lower(header).starts_with("bearer ");
  if (!has_token) visit.session = visit.cookie("session");
  const std::string id =
      has_token ? term::owner_of_token(visit.term, term::TokenKind::Api,
                                       std::string(trim(header.substr(7))))
                : term::owner_of_token(visit.term, term::TokenKind::Session, visit.session);
  visit.person = person_behind(visit, id);
  if (!visit.person) {
    throw Refusal(401, is_api(*visit.request) && visit.session.empty()
                           ? "This needs a valid token. Send it as `Authorization: Bearer TOKEN`, "
                             "or run `warpmark login` again."
                           : "You are not signed in. Open your personal link.");
  }
  if (visit.person->is_dropped)
    throw Refusal(403,
                  "You are no longer in this course. Your work is kept; ask the instructor if this "
                  "is a mistake.");
}

void authorize(Visit& visit, const Route& route, const std::string& assignment) {
  identify(visit);
  const term::Person& person = *visit.person;
  if (route.access == Route::Staff && !person.is_staff())
    throw Refusal(403, "Only the course's staff may do this.");
  if (route.access == Route::Instructor && !visit.is_instructor())
    throw Refusal(403, "Only an instructor may do this.");
  if (visit.request->path.starts_with("/course/") && visit.course->is_graded_folder)
    throw not_found();
  if (contains(route.pattern, "{assignment}")) {
    visit.assignment = visit.course->assignment(assignment);
    const bool needs_spec = route.access == Route::Workspace || route.access == Route::Instructor;
    if (!visit.assignment || (!person.is_staff() && !visit.assignment->is_open(term::now())) ||
        (needs_spec && !visit.assignment->spec))
      throw Refusal(
          404, fmt::format("There is no open assignment '{}'. The course's first page lists them.",
                           printable(assignment, 80)));
  }
  if (route.body == Route::HandIn || route.body == Route::Job)
    return visit.site.count(person.id, route.body == Route::Job ? kJobs : kHandIns);
  visit.site.count(person.id, person.is_staff() ? kStaffRequests : kRequests);
}

void expect_own_page(const Visit& visit) {
  if (visit.request->method == "GET" || visit.request->method == "HEAD" || !visit.person ||
      visit.session.empty())
    return;
  const std::string wanted = visit.csrf_token();
  const std::string given =
      visit.form.contains("csrf") ? visit.form["csrf"] : visit.request->headers["x-csrf-token"];
  if (given.size() != wanted.size() ||
      CRYPTO_memcmp(given.data(), wanted.data(), wanted.size()) != 0)
    throw Refusal(403,
                  "This page belongs to an earlier sign-in, so nothing was done. Load it again.");
}

Response secured(Response response) {
  for (const auto& [name, value] :
       {std::pair("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox"),
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Cross-Origin-Resource-Policy", "same-origin"}}) {
    if (!response.headers.contains(name)) response.headers.emplace(name, value);
  }
  return response;
}

Response refuse(const Visit& visit, const Refusal& refusal) {
  const bool wants_json =
      is_api(*visit.request) || visit.request->headers["accept"] == "application/json";
  Response response = wants_json ? json_reply({{"error", refusal.what()}}, refusal.status)
                                 : refusal_page(visit, refusal);
  if (refusal.retry_seconds > 0)
    response.headers.emplace("Retry-After", std::to_string(refusal.retry_seconds));
  if (refusal.status == 401 && is_api(*visit.request))
    response.headers.emplace("WWW-Authenticate", "Bearer");
  return secured(std::move(response));
}

/// An error's own words may quote a spec or a path, so only the staff and the log get them. The log
/// names the route's pattern, since a path may hold a token.
Refusal refusal_for(const Visit& visit, const char* pattern) {
  const bool is_for_staff = visit.person && visit.person->is_staff();
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal;
  } catch (const std::exception& error) {
    const bool is_wrong_input = dynamic_cast<const UsageError*>(&error) != nullptr;
    if (is_wrong_input && is_for_staff)
      return {400, replace_all(error.what(), visit.term.folder().string() + "/", "")};
    std::cerr << fmt::format("warpmark: {} {}: {}\n", visit.request->method, pattern,
                             printable(error.what()));
    return {503, is_for_staff ? fmt::format("The server could not do this: {}", error.what())
                              : "The server could not do this, and nothing was stored. Try again, "
                                "and tell the course's staff if it goes on."};
  } catch (...) {
    return {503, "The server is stopping. Try again in a moment."};
  }
}

Response answer(Visit& visit, const Route& route) try {
  if (route.body != Route::Upload && route.body != Route::Job && !is_api(*visit.request))
    visit.form = http::Fields::decoded(visit.request->body.view());
  expect_own_page(visit);
  return secured(route.handler(visit));
} catch (...) {
  return refuse(visit, refusal_for(visit, route.pattern));
}

uint64_t most_bytes_of(const Route& route) {
  if (route.body == Route::Form) return kMostFormBytes;
  return route.body == Route::Text ? kMiB : term::kMostUploadBytes;
}

}  // namespace

const term::Person* person_behind(Visit& visit, const std::string& id) {
  if (!id.empty() && !visit.course->person(id)) {
    // A token may be newer than the last look at the course's files.
    visit.term.refresh();
    visit.course = visit.term.course();
  }
  return visit.course->person(id);
}

http::Admission admit(Site& site, const http::Request& request) {
  const auto visit = std::make_shared<Visit>(Visit{site, site.term, site.term.course(), &request});
  http::Admission admission{
      .refuse = [visit](const Refusal& refusal) { return refuse(*visit, refusal); }};
  try {
    const std::vector<std::string> path = split(request.path, '/');
    std::string assignment;
    const auto route = std::ranges::find_if(routes(), [&](const Route& each) {
      return each.method == (request.method == "HEAD" ? "GET" : request.method) &&
             match(path, each.pattern, assignment, visit->argument);
    });
    if (route == routes().end() && is_api(request)) identify(*visit);
    if (route == routes().end()) throw not_found();
    const bool calls_out =
        request.path.starts_with("/lti/") || request.path.starts_with("/sign-in");
    if (calls_out) site.count("", kSignIns);
    if (route->access != Route::Anyone) authorize(*visit, *route, assignment);
    admission.answer = [visit, route](const http::Request&) { return answer(*visit, *route); };
    admission.most_bytes = most_bytes_of(*route);
    admission.lane = calls_out                                    ? kSignInLane
                     : route->body == Route::HandIn               ? kHandInLane
                     : visit->person && visit->person->is_staff() ? kStaffLane
                                                                  : kStudentLane;
  } catch (...) {
    admission.refusal = refusal_for(*visit, "(admission)");
  }
  return admission;
}

}  // namespace warpmark::site
