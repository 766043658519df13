#include "service/identity/members.hpp"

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

Node with_entries(const Node& root, const char* key, const std::vector<Node>& more) {
  std::vector<Node> entries = root.entries_of(key);
  entries.insert(entries.end(), more.begin(), more.end());
  return more.empty() ? root : root.with(Node::map(key, entries));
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
                const std::vector<Member>& members) {
  Enrolment enrolment;
  const auto is_known = [&, course = term.course()](const Member& member) {
    return !member.role ||
           course->person(person_of_account(term, platform.issuer, member.subject)) != nullptr;
  };
  if (std::ranges::all_of(members, is_known)) return enrolment;
  term.edit("", [&](const term::Course& course) {
    std::map<std::string, std::string> known = people_by_handle(course);
    std::vector<Node> students;
    std::vector<Node> staff;
    for (const Member& member : members) {
      std::string id = person_of_account(term, platform.issuer, member.subject);
      if (!member.role || course.person(id)) continue;
      for (const std::string& handle : member.handles) {
        if (id.empty() && known.contains(lower(handle))) id = known.at(lower(handle));
      }
      for (const std::string& handle : member.handles) {
        if (id.empty() && !known.contains(lower(handle))) id = one_line(handle);
      }
      if (id.empty())
        id = platform.name + "-" +
             (is_whole_number(member.subject) ? member.subject
                                              : to_hex(sha256(member.subject)).substr(0, 10));
      const term::Person* person = course.person(id);
      // A learner never comes into a staff id, whatever their handle is.
      if ((person && person->is_staff() && member.role == Role::Student) ||
          !tie_account(term, platform.issuer, member.subject, id)) {
        enrolment.refused.push_back(one_line(member.name.empty() ? member.subject : member.name));
        continue;
      }
      if (person) continue;
      students.push_back(Node::map(id, {Node::scalar("name", one_line(member.name)),
                                        Node::scalar("email", one_line(member.email))}));
      if (member.role != Role::Student)
        staff.push_back(Node::scalar(id, member.role == Role::Marker ? "marker" : "instructor"));
      ++enrolment.added;
    }
    return with_entries(with_entries(course.root, "students", students), "staff", staff);
  });
  return enrolment;
}

std::string platform_setting(const term::Platform& platform, const std::string& name) {
  return join({"platform", platform.issuer, platform.client_id, platform.context, name}, " ");
}

}  // namespace warpmark::identity
