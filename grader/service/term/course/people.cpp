#include <fmt/format.h>

#include <algorithm>

#include "course/grading/grade.hpp"
#include "course/intake/roster.hpp"
#include "service/term/course/course_file.hpp"
#include "submission/formats/sheet.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

std::string cell_under(const intake::Roster& roster, const intake::Roster::Student& student,
                       std::initializer_list<const char*> headings) {
  for (const char* heading : headings) {
    if (const auto column = roster.column_of(heading)) return text_at(student.row, *column);
  }
  return "";
}

/// Only a column called `team` makes teams, since a `group` is often a whole tutorial.
void read_roster(const fs::path& file, Course& course) {
  course.roster = grading::kept_file(file);
  const intake::Roster roster = intake::read_roster(file);
  course.has_canvas_ids = roster.kind == intake::Roster::CanvasGradebook;
  for (const intake::Roster::Student& student : roster.students) {
    const std::string days =
        submission::without_zero_decimals(cell_under(roster, student, {"late days", "late_days"}));
    if (student.id.empty() || (!days.empty() && (!is_whole_number(days) || days.size() > 4))) {
      spec::Node::at(file, static_cast<int>(student.row.line))
          .fail(student.id.empty() ? "this student has no id. Give each one, in a column `id`."
                                   : "write the late days as a whole number.");
    }
    course.people[student.id] = {student, Role::Student, student.handles,
                                 days.empty() ? course.late_days : std::stoi(days)};
    const std::string team =
        roster.is_for_teams ? student.team : cell_under(roster, student, {"team"});
    if (!team.empty() && !is_one_of(lower(team), "-|none|n/a|na|no team"))
      course.teams[team].push_back(student.id);
  }
}

Person& enrolled(const spec::Node& entry, Course& course) {
  const std::string& id = entry.key();
  if (id.empty() || printable(id, 200) != id || contains(id, "\n") || trim(id) != id)
    entry.fail("this is no usable id.");
  return course.people.try_emplace(id, Person{{id}, Role::Student, {id}, course.late_days})
      .first->second;
}

const Person& known_person(const spec::Node& id, const Course& course) {
  if (const Person* person = course.person(id.text())) return *person;
  id.fail(fmt::format("'{}' is nobody in this course. Use an id from the roster.", id.text()));
}

}  // namespace

Teams teams_at(const spec::Node& node, const Course& course) {
  Teams teams;
  if (node.is_empty() || (!node.is_map() && !node.is_list() && lower(node.text()) == "none"))
    return teams;
  std::set<std::string> seen;
  for (const spec::Node& team : node.is_map() ? node.entries() : node.items()) {
    std::vector<std::string> ids;
    for (const spec::Node& member : team.items()) {
      ids.push_back(known_person(member, course).id);
      if (!seen.insert(ids.back()).second)
        member.fail(fmt::format("'{}' is in two teams. Remove one.", ids.back()));
    }
    teams[node.is_map() ? team.key() : join(ids, ", ")] = ids;
  }
  return teams;
}

void read_people(const fs::path& folder, Course& course) {
  const spec::Node& root = course.root;
  if (const spec::Node* roster = root.find("roster")) {
    if (!fs::is_regular_file(folder / roster->text()))
      roster->fail("there is no such file in the course's folder.");
    read_roster(folder / roster->text(), course);
  }
  for (const spec::Node& entry : root.entries_of("students")) {
    Person& person = enrolled(entry, course);
    if (!entry.is_map()) {
      if (!entry.is_empty()) person.name = entry.text();
      continue;
    }
    entry.only({"name", "email", "late_days"});
    person.name = entry.text_or("name", person.name);
    person.email = entry.text_or("email", person.email);
    person.late_days = small_number_at(entry, "late_days", person.late_days);
  }
  for (const spec::Node& entry : root.entries_of("staff")) {
    const std::string role = lower(entry.text());
    if (!is_one_of(role, "instructor|marker")) entry.fail("write `instructor` or `marker`.");
    enrolled(entry, course).role = role == "marker" ? Role::Marker : Role::Instructor;
  }
  // A later roster may no longer list a dropped student.
  for (const spec::Node& id : root.items_of("dropped"))
    enrolled(id.with_key(id.text()), course).is_dropped = true;
  if (const spec::Node* listed = root.find("teams")) course.teams = teams_at(*listed, course);
}

}  // namespace warpmark::term
