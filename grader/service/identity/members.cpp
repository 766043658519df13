#include "service/identity/members.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "service/identity/accounts.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

using spec::Node;
using term::Role;

std::string one_line(const std::string& text) {
  return printable(join(split_words(text), " "), 200);
}

/// A Matcher finds the ids of members whose accounts are not tied yet.
class Matcher {
 public:
  struct Match {
    std::string id;
    /// If this is set, the member gets no id.
    std::string obstacle;
  };

  Matcher(const term::Course& course, const term::Platform& platform)
      : course_(course), platform_(platform), by_handle_(people_by_handle(course)) {
    for (const auto& [id, person] : course.people) {
      if (!person.email.empty()) by_email_[lower(person.email)] = id;
    }
  }

  Match match(const Member& member) const {
    const auto known = by_handle_.find(lower(member.handle));
    if (known != by_handle_.end() && known->second.empty())
      return {"", fmt::format("several people here have '{}'", one_line(member.handle))};
    const std::string id = known == by_handle_.end() ? new_id_of(member) : known->second;
    const term::Person* person = course_.person(id);
    if (person && person->is_staff() && member.role == Role::Student)
      return {"", fmt::format("{} is staff here and a student there", id)};
    // An address proves nothing, but a second entry would split one student's marks.
    if (const auto same = by_email_.find(lower(member.email)); !person && same != by_email_.end())
      return {"", fmt::format("{} has this e-mail address, but not the login '{}'", same->second,
                              one_line(member.handle))};
    return {id, ""};
  }

 private:
  std::string new_id_of(const Member& member) const {
    const std::string& handle = member.handle;
    if (!handle.empty() && one_line(handle) == handle && !course_.person(handle)) return handle;
    return platform_.name + "-" +
           (is_whole_number(member.subject) ? member.subject
                                            : to_hex(sha256(member.subject)).substr(0, 10));
  }

  const term::Course& course_;
  const term::Platform& platform_;
  std::map<std::string, std::string> by_handle_;
  std::map<std::string, std::string> by_email_;
};

Node with_entries(const Node& root, const char* key, const std::vector<Node>& more) {
  std::vector<Node> entries = root.entries_of(key);
  entries.insert(entries.end(), more.begin(), more.end());
  return more.empty() ? root : root.with(Node::map(key, entries));
}

Node with_members(const term::Course& course, const std::map<std::string, Member>& by_id) {
  std::vector<Node> students;
  std::vector<Node> staff;
  for (const auto& [id, member] : by_id) {
    if (course.person(id)) continue;
    std::vector<Node> facts{Node::scalar("name", one_line(member.name)),
                            Node::scalar("email", one_line(member.email))};
    // A platform may withhold both.
    std::erase_if(facts, [](const Node& fact) { return fact.is_empty(); });
    students.push_back(Node::map(id, facts));
    if (member.role != Role::Student)
      staff.push_back(Node::scalar(id, member.role == Role::Marker ? "marker" : "instructor"));
  }
  return with_entries(with_entries(course.root, "students", students), "staff", staff);
}

}  // namespace

std::optional<Role> role_among(const std::vector<std::string>& roles) {
  const std::string prefix = "http://purl.imsglobal.org/vocab/lis/v2/membership";
  const auto has = [&](const char* name, const std::string& tail) {
    return std::ranges::count(roles, name) + std::ranges::count(roles, prefix + tail) > 0;
  };
  if (has("TeachingAssistant", "/Instructor#TeachingAssistant")) return Role::Marker;
  if (has("Instructor", "#Instructor")) return Role::Instructor;
  return has("Learner", "#Learner") ? std::optional(Role::Student) : std::nullopt;
}

Enrolment enrol(term::Term& term, const term::Platform& platform,
                const std::vector<Member>& members, Newcomers newcomers) {
  // A newcomer's account is tied before the course has them, which no other enrolment may see.
  static std::mutex enrolling;
  const std::lock_guard held(enrolling);
  const auto course = term.course();
  std::vector<Member> unknown;
  std::ranges::copy_if(members, std::back_inserter(unknown), [&](const Member& member) {
    return member.role && !person_of_account(term, *course, platform.issuer, member.subject);
  });
  if (unknown.empty()) return {};
  const Matcher matcher(*course, platform);
  Enrolment enrolment;
  std::map<std::string, Member> added;
  term.database().transaction([&] {
    for (const Member& member : unknown) {
      auto [id, obstacle] = matcher.match(member);
      const bool is_new = !course->person(id);
      if (obstacle.empty() && is_new && newcomers == Newcomers::LeftOut) continue;
      if (obstacle.empty() && !tie_account(term, platform.issuer, member.subject, id))
        obstacle = fmt::format("{} is tied to another account", id);
      if (!obstacle.empty()) {
        enrolment.refused.push_back(fmt::format(
            "{} ({})", one_line(member.name.empty() ? member.subject : member.name), obstacle));
      } else if (is_new) {
        added[id] = member;
      }
    }
  });
  if (!added.empty())
    term.edit("", [&](const term::Course& latest) { return with_members(latest, added); });
  enrolment.added = added.size();
  return enrolment;
}

std::string platform_setting(const term::Platform& platform, const std::string& name) {
  return join({"platform", platform.issuer, platform.client_id, platform.context, name}, " ");
}

}  // namespace warpmark::identity
