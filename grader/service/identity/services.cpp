#include "service/identity/services.hpp"

#include <absl/time/clock.h>
#include <fmt/format.h>

#include <algorithm>

#include "service/identity/accounts.hpp"
#include "service/identity/columns.hpp"
#include "service/identity/session.hpp"
#include "service/term/work/attempts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

using term::Credits;
using term::now;

constexpr int64_t kFullLookSeconds = 600;
constexpr int64_t kFirstRetrySeconds = 2;
constexpr int64_t kLongestRetrySeconds = 3600;
const std::string kGradeScope = "https://purl.imsglobal.org/spec/lti-ags/scope/";

struct Delivery {
  std::string assignment;
  std::string student;
  Credits score;
  Credits most;
  int64_t tries = 0;
};

/// Moodle refuses a score without a word of why.
std::string reason_of(const term::Platform& platform, const http::Response& reply) {
  if (platform.kind == term::Platform::Moodle && reply.status == 400)
    return "Check that they are still enrolled there as a student.";
  if (platform.kind == term::Platform::Moodle && reply.status == 409)
    return "It has a grade with a later time. If this stays, check both servers' clocks.";
  return printable(join(split_words(reply.body), " "), 300);
}

class Sender {
 public:
  Sender(term::Term& term, const term::Platform& platform)
      : term_(term),
        platform_(platform),
        session_(term, platform, fmt::format("{0}score {0}lineitem.readonly", kGradeScope)) {}

  /// Returns why the mark was not taken, or "".
  std::string send(const Delivery& delivery) {
    if (!outage_.empty()) return outage_;
    if (column_of(term_, platform_, delivery.assignment).empty()) find_column(delivery.assignment);
    const std::string column = column_of(term_, platform_, delivery.assignment);
    if (column.empty())
      return "No column is known for this assignment. Add it on the platform through the tool's "
             "content selection, and open it once." +
             column_searches_[delivery.assignment];
    const std::string subject = subject_for(delivery.student);
    if (subject.empty())
      return "No account on the platform is tied to this student. Enrol them there, with their id "
             "or login." +
             roster_search_.value_or("");
    try {
      // Moodle's address has a query, which must stay at the end.
      const std::string address =
          std::string(column).insert(std::min(column.find('?'), column.size()), "/scores");
      const http::Response reply = session_.call(
          "POST", address, {{"Content-Type", "application/vnd.ims.lis.v1.score+json"}},
          score_of(delivery, subject).dump());
      if (reply.status / 100 == 2) return "";
      if (reply.status == 404) find_column(delivery.assignment);
      if (column_of(term_, platform_, delivery.assignment) != column) return send(delivery);
      std::string error =
          fmt::format("The platform answered {}: {}", reply.status, reason_of(platform_, reply));
      // A platform that is down or overloaded is spared the rest of the class.
      if (reply.status == 429 || reply.status >= 502) outage_ = error;
      return error;
    } catch (const CannotRun& error) {
      return outage_ = error.what();
    }
  }

 private:
  /// Any progress but FullyGraded would erase the grade in Moodle. Canvas would count each score as
  /// a new attempt, made at the time of sending.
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
    if (platform_.kind == term::Platform::Canvas) {
      score["https://canvas.instructure.com/lti/submission"] = {{"new_submission", false}};
      if (attempt)
        score["submission"] = {{"submittedAt", gradebook::Zone().text_of(attempt->received)}};
    }
    return score;
  }

  /// Keeps the assignment's column if the platform still lists it, and else takes the first that
  /// was made for it.
  void find_column(const std::string& assignment) {
    const std::string all = term_.setting(platform_setting(platform_, "line items"));
    if (all.empty() || !column_searches_.emplace(assignment, "").second) return;
    const std::string known = column_of(term_, platform_, assignment);
    std::string found;
    try {
      for (const json& page :
           session_.pages_of(all, "application/vnd.ims.lis.v2.lineitemcontainer+json")) {
        for (const json& item : page) {
          const std::string column = text_in(item, "id");
          if (column == known) return;
          if (found.empty() && text_in(item, "resourceId") == assignment &&
              !is_column_taken(term_, platform_, column))
            found = column;
        }
      }
      // A launch may have named a column meanwhile.
      if (column_of(term_, platform_, assignment) == known)
        move_to_column(term_, platform_, assignment, found);
    } catch (const CannotRun& error) {
      column_searches_[assignment] =
          fmt::format(" The columns could not be listed: {}", error.what());
    }
  }

  /// Students who have never launched are looked up in the platform's roster.
  std::string subject_for(const std::string& student) {
    if (subject_of(term_, platform_.issuer, student).empty() && !roster_search_) {
      roster_search_ = "";
      try {
        load_members(term_, platform_, Newcomers::LeftOut);
      } catch (const CannotRun& error) {
        roster_search_ = fmt::format(" The roster could not be loaded: {}", error.what());
      }
    }
    return subject_of(term_, platform_.issuer, student);
  }

  term::Term& term_;
  const term::Platform& platform_;
  Session session_;
  std::string outage_;
  /// Each search is made once in a round. These hold why it failed, or "".
  std::map<std::string, std::string> column_searches_;
  std::optional<std::string> roster_search_;
};

void queue_deliveries(term::Term& term, const term::Course& course) {
  std::string platforms;
  for (const term::Platform& platform : course.platforms) platforms += platform.name + "\n";
  // Publishing that was cut short has left marks, but no word of them.
  const bool is_look_due =
      std::atoll(term.setting("deliveries_queued").c_str()) + kFullLookSeconds < now();
  if (term.setting("has_news_for_platforms").empty() && term.setting("platforms") == platforms &&
      (platforms.empty() || !is_look_due))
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
    term.set("deliveries_queued", std::to_string(now()));
  });
}

}  // namespace

RosterNews load_members(term::Term& term, const term::Platform& platform, Newcomers newcomers) {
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
      const char* handle =
          platform.kind == term::Platform::Moodle ? "ext_user_username" : "lis_person_sourcedid";
      members.push_back({text_in(each, "user_id"), text_in(each, "name"), text_in(each, "email"),
                         text_in(each, handle), role_among(texts_in(each, "roles"))});
      subjects.insert(members.back().subject);
    }
  }
  RosterNews news{enrol(term, platform, members, newcomers), members.size()};
  const auto course = term.course();
  for (const auto& [id, person] : course->people) {
    const std::string subject = subject_of(term, platform.issuer, id);
    if (!subject.empty() && !subjects.contains(subject) && !person.is_dropped && !person.is_staff())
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

void send_all_again(term::Store& store, const term::Platform& platform) {
  store.database().run(
      "UPDATE deliveries SET is_sent = 0, tries = 0, next_try = 0 WHERE platform = ?",
      {platform.name});
}

}  // namespace warpmark::identity
