#include "service/identity/services.hpp"

#include <absl/time/clock.h>
#include <fmt/format.h>

#include <algorithm>

#include "service/http/client.hpp"
#include "service/identity/accounts.hpp"
#include "service/identity/lti.hpp"
#include "service/term/tokens.hpp"
#include "service/term/work/attempts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

using term::Credits;
using term::now;

constexpr int kMostPages = 1000;
constexpr int64_t kFirstRetrySeconds = 5;
constexpr int64_t kLongestRetrySeconds = 3600;
const std::string kGradeScope = "https://purl.imsglobal.org/spec/lti-ags/scope/";

/// A Session calls one platform's services under one access token.
class Session {
 public:
  Session(term::Store& store, const term::Platform& platform, std::string scope)
      : store_(store), platform_(platform), scope_(std::move(scope)) {}

  http::Response call(const std::string& method, const std::string& address, http::Fields headers,
                      const std::string& body = "") {
    if (!http::is_private_on_the_way(address))
      throw CannotRun("the platform gave an address that does not start with https://.");
    if (token_.empty() || now() > token_end_) fetch_token();
    headers.emplace("Authorization", "Bearer " + token_);
    http::Response reply = http::fetch(method, address, headers, body);
    if (reply.status == 401) token_.clear();
    return reply;
  }

  /// The token is never sent on to another host, whatever a page's link says.
  std::vector<json> pages_of(const std::string& first, const char* type) {
    std::vector<json> pages;
    for (std::string address = first;
         http::origin_of(address) == http::origin_of(first) && pages.size() < kMostPages;) {
      const http::Response reply = call("GET", address, {{"Accept", type}});
      pages.push_back(json_of(reply, platform_.name));
      address.clear();
      for (const std::string& link : split(join(reply.headers.all("link"), ","), '<')) {
        const size_t end = link.find('>');
        if (end != std::string::npos &&
            contains(replace_all(link.substr(end), "\"", ""), "rel=next"))
          address = link.substr(0, end);
      }
    }
    return pages;
  }

 private:
  void fetch_token() {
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
    token_end_ = now() + 600;
  }

  term::Store& store_;
  const term::Platform& platform_;
  std::string scope_;
  std::string token_;
  int64_t token_end_ = 0;
};

struct Delivery {
  std::string assignment;
  std::string student;
  Credits score;
  Credits most;
  int64_t tries = 0;
};

class Sender {
 public:
  Sender(term::Term& term, const term::Platform& platform)
      : term_(term),
        platform_(platform),
        session_(term, platform, fmt::format("{0}score {0}lineitem.readonly", kGradeScope)) {}

  /// Returns why the mark was not taken, or "".
  std::string send(const Delivery& delivery) {
    if (!outage_.empty()) return outage_;
    try {
      const std::string item = line_item_of(delivery.assignment);
      if (item.empty())
        return "The platform has no column for this assignment. Add it there through the tool's "
               "content selection.";
      const std::string subject = subject_for(delivery.student);
      if (subject.empty())
        return "No account on the platform is tied to this student. Enrol them there, with their "
               "id or login.";
      // Moodle's address has a query, which must stay at the end.
      const std::string address =
          std::string(item).insert(std::min(item.find('?'), item.size()), "/scores");
      const http::Response reply = session_.call(
          "POST", address, {{"Content-Type", "application/vnd.ims.lis.v1.score+json"}},
          score_of(delivery, subject).dump());
      if (reply.status == 404)
        term_.set(platform_setting(platform_, "line item " + delivery.assignment), "");
      if (reply.status / 100 == 2) return "";
      return fmt::format("The platform answered {}: {}", reply.status,
                         printable(join(split_words(reply.body), " "), 300));
    } catch (const CannotRun& error) {
      return outage_ = error.what();
    }
  }

 private:
  /// Any progress but FullyGraded would erase the grade in Moodle. Without the time of the hand-in,
  /// Canvas would take the time of sending, and call the work late.
  json score_of(const Delivery& delivery, const std::string& subject) const {
    json score{
        {"userId", subject},
        {"timestamp", absl::FormatTime("%Y-%m-%dT%H:%M:%E3S%Ez", absl::Now(), absl::UTCTimeZone())},
        {"scoreGiven", delivery.score.value()},
        {"scoreMaximum", delivery.most.value()},
        {"activityProgress", "Completed"},
        {"gradingProgress", "FullyGraded"}};
    const auto attempt = term::find_attempt(
        term_, term_.database().number(
                   "SELECT attempt FROM published WHERE assignment = ? AND student = ?",
                   {delivery.assignment, delivery.student}));
    if (platform_.kind == term::Platform::Canvas && attempt) {
      const std::string submitted = gradebook::Zone().text_of(attempt->received);
      score["submission"] = {{"submittedAt", submitted}};
      score["https://canvas.instructure.com/lti/submission"] = {{"new_submission", false},
                                                                {"submitted_at", submitted}};
    }
    return score;
  }

  std::string line_item_of(const std::string& assignment) {
    const std::string name = platform_setting(platform_, "line item " + assignment);
    const std::string all = term_.setting(platform_setting(platform_, "line items"));
    if (term_.setting(name).empty() && !all.empty() && searched_.insert(assignment).second) {
      for (const json& page :
           session_.pages_of(all, "application/vnd.ims.lis.v2.lineitemcontainer+json")) {
        for (const json& item : page) {
          if (text_in(item, "resourceId") == assignment) term_.set(name, text_in(item, "id"));
        }
      }
    }
    return term_.setting(name);
  }

  std::string subject_for(const std::string& student) {
    if (subject_of(term_, platform_.issuer, student).empty() &&
        !std::exchange(has_loaded_members_, true)) {
      try {
        load_members(term_, platform_);
      } catch (const std::runtime_error&) {
        // The platform may withhold its roster, and those who have launched still get their marks.
      }
    }
    return subject_of(term_, platform_.issuer, student);
  }

  term::Term& term_;
  const term::Platform& platform_;
  Session session_;
  std::string outage_;
  std::set<std::string> searched_;
  bool has_loaded_members_ = false;
};

void queue_deliveries(term::Term& term, const term::Course& course) {
  std::string platforms;
  for (const term::Platform& platform : course.platforms) platforms += platform.name + "\n";
  if (term.setting("has_news_for_platforms").empty() && term.setting("platforms") == platforms)
    return;
  term.database().transaction([&] {
    for (const term::Platform& platform : course.platforms) {
      term.database().run(
          "INSERT INTO deliveries SELECT ?, assignment, student, score, most, 0, 0, 0, '' FROM "
          "published INDEXED BY published_scores WHERE true "
          "ON CONFLICT (platform, assignment, student) DO UPDATE SET score = excluded.score, most "
          "= excluded.most, is_sent = 0, tries = 0, next_try = 0 "
          "WHERE (score, most) != (excluded.score, excluded.most)",
          {platform.name});
    }
    term.set("has_news_for_platforms", "");
    term.set("platforms", platforms);
  });
}

}  // namespace

RosterNews load_members(term::Term& term, const term::Platform& platform) {
  const std::string address = term.setting(platform_setting(platform, "members"));
  if (address.empty())
    throw CannotRun(
        "the platform has not told where its roster is. Allow Names and Roles there, and open the "
        "tool from the course once.");
  Session session(term, platform,
                  "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly");
  std::vector<Member> members;
  std::set<std::string> subjects;
  for (const json& page :
       session.pages_of(address, "application/vnd.ims.lti-nrps.v2.membershipcontainer+json")) {
    for (const json& each : member_of(page, "members")) {
      if (is_one_of(text_in(each, "status"), "Inactive|Deleted") ||
          text_in(each, "user_id").empty())
        continue;
      std::vector<std::string> handles{text_in(each, platform.kind == term::Platform::Moodle
                                                         ? "ext_user_username"
                                                         : "lis_person_sourcedid")};
      std::erase(handles, "");
      members.push_back({text_in(each, "user_id"), text_in(each, "name"), text_in(each, "email"),
                         handles, role_among(texts_in(each, "roles"))});
      subjects.insert(members.back().subject);
    }
  }
  RosterNews news{enrol(term, platform, members), members.size()};
  const auto course = term.course();
  for (const auto& [id, person] : course->people) {
    const std::string subject = subject_of(term, platform.issuer, id);
    if (!subject.empty() && !subjects.contains(subject) && !person.is_dropped)
      news.gone.push_back(id);
  }
  return news;
}

void send_marks(term::Term& term, const std::stop_token& stop) {
  const auto course = term.course();
  queue_deliveries(term, *course);
  for (const term::Platform& platform : course->platforms) {
    std::vector<Delivery> due;
    term.database().run(
        "SELECT assignment, student, score, most, tries FROM deliveries WHERE platform = ? AND NOT "
        "is_sent AND next_try <= ?",
        {platform.name, now()}, [&](const term::Row& row) {
          due.push_back({row.text(0), row.text(1), Credits{row.number(2)}, Credits{row.number(3)},
                         row.number(4)});
        });
    Sender sender(term, platform);
    for (const Delivery& delivery : due) {
      if (stop.stop_requested()) return;
      const term::Assignment* assignment = course->assignment(delivery.assignment);
      if (!assignment || !assignment->unit_of(delivery.student)) continue;
      const std::string error = sender.send(delivery);
      const int64_t wait = std::min(kFirstRetrySeconds << std::min<int64_t>(delivery.tries, 20),
                                    kLongestRetrySeconds);
      term.database().run(
          "UPDATE deliveries SET is_sent = ?, tries = tries + 1, next_try = ?, error = ? WHERE "
          "platform = ? AND assignment = ? AND student = ?",
          {int64_t{error.empty()}, now() + wait, error, platform.name, delivery.assignment,
           delivery.student});
    }
  }
}

void send_again_now(term::Store& store) {
  store.database().run("UPDATE deliveries SET next_try = 0 WHERE NOT is_sent");
}

}  // namespace warpmark::identity
