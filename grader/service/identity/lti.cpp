#include "service/identity/lti.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "service/http/client.hpp"
#include "service/identity/accounts.hpp"
#include "service/identity/columns.hpp"
#include "service/identity/members.hpp"
#include "service/term/tokens.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

using term::Platform;

const std::string kClaim = "https://purl.imsglobal.org/spec/lti/claim/";
const std::string kLinkingClaim = "https://purl.imsglobal.org/spec/lti-dl/claim/";

const Platform& platform_named(const term::Course& course, const std::string& name) {
  const auto found = std::ranges::find(course.platforms, name, &Platform::name);
  if (found == course.platforms.end())
    throw http::Refusal(404, "This course no longer knows the platform. Tell the instructor.");
  return *found;
}

Member member_in(const Platform& platform, const json& claims) {
  // In Moodle, people can often edit the id number that it sends as `person_sourcedid`.
  const std::string handle = platform.kind == Platform::Moodle
                                 ? text_in(member_of(claims, kClaim + "ext"), "user_username")
                                 : text_in(member_of(claims, kClaim + "lis"), "person_sourcedid");
  return {text_in(claims, "sub"), text_in(claims, "name"), text_in(claims, "email"), handle,
          role_among(texts_in(claims, kClaim + "roles"))};
}

void expect_own_course(const Platform& platform, const json& claims) {
  if (text_in(claims, kClaim + "version") != "1.3.0")
    throw http::Refusal(400,
                        "This is no launch of LTI 1.3. Check the tool's version on the platform.");
  const std::string deployment = text_in(claims, kClaim + "deployment_id");
  if (deployment != platform.deployment)
    throw http::Refusal(401,
                        fmt::format("The launch comes from another deployment of the tool ({}). "
                                    "The instructor should check `deployment` in course.yaml.",
                                    printable(deployment, 200)));
  const std::string context = text_in(member_of(claims, kClaim + "context"), "id");
  if (!platform.context.empty() && context == platform.context) return;
  throw http::Refusal(
      403, role_among(texts_in(claims, kClaim + "roles")) == term::Role::Instructor
               ? fmt::format("This course on the platform is not tied to warpmark's. If it is the "
                             "right one, add `context: \"{}\"` "
                             "to its entry under `platforms` in course.yaml.",
                             printable(context, 200))
               : "This course on the platform is not tied to warpmark's. Tell the instructor.");
}

void learn_addresses(term::Term& term, const Platform& platform, const json& claims,
                     const term::Assignment* assignment) {
  const json& grades = member_of(claims, "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint");
  const json& roster =
      member_of(claims, "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice");
  const auto learn = [&](const std::string& name, const std::string& address) {
    if (http::is_private_on_the_way(address)) term.set(platform_setting(platform, name), address);
  };
  learn("members", text_in(roster, "context_memberships_url"));
  learn("line items", text_in(grades, "lineitems"));
  const std::string column = text_in(grades, "lineitem");
  if (assignment && http::is_private_on_the_way(column))
    offer_column(term, platform, assignment->name, column);
}

Launch choices_for(term::Term& term, const term::Course& course, const Platform& platform,
                   const json& claims) {
  const std::optional<term::Role> role = member_in(platform, claims).role;
  if (!role || *role == term::Role::Student)
    throw http::Refusal(403, "Only the course's staff add assignments.");
  const json& settings = member_of(claims, kLinkingClaim + "deep_linking_settings");
  Launch launch{.return_url = text_in(settings, "deep_link_return_url")};
  if (!http::is_private_on_the_way(launch.return_url))
    throw http::Refusal(
        400, "The platform gave no address to return to. Check the tool's settings there.");
  for (const term::Assignment& assignment : course.assignments) {
    json item{{"type", "ltiResourceLink"},
              {"title", assignment.title},
              {"url", term::base_url(term, course) + kLaunchPath},
              {"custom", {{"assignment", assignment.name}}},
              {"window", {{"targetName", "_blank"}}},
              {"lineItem",
               {{"label", assignment.title},
                {"resourceId", assignment.name},
                {"scoreMaximum", term::wanted_run(term, assignment).heading.max_score}}}};
    json reply{{"iss", platform.client_id},
               {"aud", platform.issuer},
               {"iat", term::now()},
               {"exp", term::now() + 3600},
               {"nonce", term::random_token()},
               {kClaim + "deployment_id", platform.deployment},
               {kClaim + "message_type", "LtiDeepLinkingResponse"},
               {kClaim + "version", "1.3.0"},
               {kLinkingClaim + "content_items", json::array({item})}};
    if (settings.contains("data")) reply[kLinkingClaim + "data"] = settings["data"];
    launch.choices.emplace_back(fmt::format("{} ({})", assignment.title, assignment.name),
                                sign(reply, signing_key(term)));
  }
  return launch;
}

}  // namespace

std::string signing_key(term::Store& store) {
  if (store.setting("signing_key").empty())
    store.database().run("INSERT OR IGNORE INTO course VALUES ('signing_key', ?)",
                         {new_signing_key()});
  return store.setting("signing_key");
}

bool is_for_deep_linking(const http::Fields& login) {
  return login["target_link_uri"].ends_with(kChoosePath);
}

std::string begin_launch(term::Term& term, Handshakes& handshakes, const std::string& browser,
                         const http::Fields& login) {
  const auto course = term.course();
  const auto platform = std::ranges::find_if(course->platforms, [&](const Platform& each) {
    return each.issuer == login["iss"] &&
           (login["client_id"].empty() || each.client_id == login["client_id"]);
  });
  if (platform == course->platforms.end())
    throw http::Refusal(
        404, fmt::format("This course does not know the platform {} with the client id {}. The "
                         "instructor should add it under "
                         "`platforms` in course.yaml.",
                         printable(login["iss"], 200), printable(login["client_id"], 200)));
  const std::string nonce = term::random_token();
  const std::string state = handshakes.keep(
      "login", {{"platform", platform->name}, {"browser", browser}, {"nonce", nonce}});
  http::Fields query{{"scope", "openid"},
                     {"response_type", "id_token"},
                     {"response_mode", "form_post"},
                     {"prompt", "none"},
                     {"client_id", platform->client_id},
                     {"redirect_uri", term::base_url(term, *course) +
                                          (is_for_deep_linking(login) ? kChoosePath : kLaunchPath)},
                     {"login_hint", login["login_hint"]},
                     {"state", state},
                     {"nonce", nonce}};
  if (login.contains("lti_message_hint"))
    query.emplace("lti_message_hint", login["lti_message_hint"]);
  return http::with_query(platform->authorize_url, query);
}

Launch take_launch(term::Term& term, Handshakes& handshakes, const http::Fields& form) {
  const auto course = term.course();
  const json begun = handshakes.take("login", form["state"]);
  const Platform& platform = platform_named(*course, begun.at("platform"));
  if (form["id_token"].empty())
    throw http::Refusal(
        401,
        fmt::format("The platform refused the launch ({}). Sign in there, and open the link again.",
                    printable(form["error"], 100)));
  json claims = handshakes.claims_of(form["id_token"], platform.keys_url, platform.issuer,
                                     platform.client_id, begun.at("nonce"));
  expect_own_course(platform, claims);
  const std::string type = text_in(claims, kClaim + "message_type");
  if (type == "LtiDeepLinkingRequest") {
    learn_addresses(term, platform, claims, nullptr);
    return choices_for(term, *course, platform, claims);
  }
  if (type != "LtiResourceLinkRequest")
    throw http::Refusal(
        400,
        "warpmark does not take this kind of launch. Add it as an assignment's external tool.");
  return {handshakes.keep("ticket", {{"platform", platform.name},
                                     {"browser", begun.at("browser")},
                                     {"claims", std::move(claims)}})};
}

SignedIn finish_launch(term::Term& term, Handshakes& handshakes, const std::string& browser,
                       const std::string& ticket) {
  const auto course = term.course();
  const json launch = handshakes.take("ticket", ticket);
  if (browser.empty() || launch.at("browser") != browser)
    throw http::Refusal(401,
                        "Your browser did not keep this site's cookie. Open the link on the "
                        "platform again, in a window of its own.");
  const Platform& platform = platform_named(*course, launch.at("platform"));
  const json& claims = launch.at("claims");
  Member member = member_in(platform, claims);
  // A launch from Moodle calls its non-editing teachers instructors too.
  if (platform.kind == Platform::Moodle && member.role == term::Role::Instructor)
    member.role = term::Role::Marker;
  if (!member.role)
    throw http::Refusal(403,
                        "You are neither a student nor a teacher of this course on the platform. "
                        "Ask to be enrolled there.");
  const term::Assignment* assignment =
      course->assignment(text_in(member_of(claims, kClaim + "custom"), "assignment"));
  learn_addresses(term, platform, claims, assignment);
  try {
    enrol(term, platform, {member}, Newcomers::Added);
  } catch (const http::Refusal&) {
    // That refusal quotes the course's files, which are for the staff alone.
    throw http::Refusal(
        503,
        "The course cannot take anyone new while its files have an error. Tell the instructor.");
  }
  const auto latest = term.course();
  const term::Person* person = person_of_account(term, *latest, platform.issuer, member.subject);
  if (!person || (person->is_staff() && member.role == term::Role::Student))
    throw http::Refusal(403,
                        "Your account on the platform does not fit your entry in this course. Ask "
                        "the instructor to check it, or for a personal link.");
  return {person->id,
          !assignment ? "/" : (person->is_staff() ? "/staff/" : "/a/") + assignment->name};
}

}  // namespace warpmark::identity
