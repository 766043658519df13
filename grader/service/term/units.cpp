#include "service/term/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "course/intake/hand_in_fields.hpp"
#include "service/term/term.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

constexpr size_t kLongestUnitId = 120;

/// The id names exported files, and differs for any two sets of members.
std::string unit_id_of(std::vector<std::string> ids) {
  std::ranges::sort(ids);
  for (std::string& id : ids) {
    id = replace_all(replace_all(replace_all(id, "%", "%25"), "/", "%2F"), "+", "%2B");
    if (id.starts_with('.')) id.replace(0, 1, "%2E");
  }
  const std::string all = join(ids, "+");
  return all.size() <= kLongestUnitId ? all : "team-" + Hash().add(all).finish().substr(0, 16);
}

Teams teams_in_force(Store& store, const Course& course, const Assignment& assignment) {
  gradebook::Gradebook book = store.book(assignment);
  if (assignment.own_teams) return *assignment.own_teams;
  const bool is_over =
      assignment.policy->due.value_or(INT64_MAX) < now() || published_at(store, assignment) != 0;
  const bool has_work =
      store.database().number("SELECT 1 FROM attempts WHERE assignment = ? LIMIT 1",
                              {assignment.scope}) != 0;
  if (!is_over || !has_work || book.setting("teams").empty())
    book.set("teams", nlohmann::json(course.teams).dump());
  return nlohmann::json::parse(book.setting("teams"));
}

void store_members(Store& store, const Course& course, const Assignment& assignment) {
  Database& database = store.database();
  std::map<std::string, std::string> stored;
  database.run("SELECT student, stamp FROM members WHERE assignment = ?", {assignment.scope},
               [&](const Row& row) { stored[row.text(0)] = row.text(1); });
  std::vector<std::pair<std::string, std::string>> changed;
  for (const auto& [student, id] : assignment.unit_ids) {
    const Person& person = *course.person(student);
    std::string stamp = fmt::format("{}\n{}\n{}\n{}", id, assignment.units.at(id).name,
                                    person.late_days, join(person.handles, "\n"));
    const auto known = stored.find(student);
    if (known != stored.end() && known->second == stamp) {
      stored.erase(known);
    } else {
      changed.emplace_back(student, std::move(stamp));
    }
  }
  for (const auto& [student, stamp] : stored)
    database.run("DELETE FROM members WHERE assignment = ? AND student = ?",
                 {assignment.scope, student});
  for (const auto& [student, stamp] : changed)
    database.run("INSERT INTO members VALUES (?, ?, ?, ?)",
                 {assignment.scope, student, assignment.unit_ids.at(student), stamp});
  if (changed.empty()) return;
  // Most new members have handed nothing in, and need no standing.
  database.run(
      "DELETE FROM stale WHERE assignment = ?1 AND hand_in NOT IN (SELECT id FROM hand_ins WHERE "
      "assignment = ?1) "
      "AND hand_in NOT IN (SELECT hand_in FROM members JOIN authors USING (assignment, student) "
      "WHERE assignment = ?1)",
      {assignment.scope});
}

}  // namespace

void form_units(Store& store, const Course& course, Assignment& assignment) {
  const auto add = [&](const std::vector<std::string>& ids) {
    Unit unit;
    std::vector<std::string> names;
    for (const std::string& id : ids) {
      const Person* person = course.person(id);
      if (!person || person->is_staff() || person->is_dropped || assignment.unit_ids.contains(id))
        continue;
      unit.members.push_back(id);
      names.push_back(person->label());
    }
    if (unit.members.empty()) return;
    unit.id = unit_id_of(ids);
    unit.name = join(names, "; ");
    for (const std::string& id : unit.members) assignment.unit_ids[id] = unit.id;
    assignment.units[unit.id] = unit;
  };
  for (const auto& [name, ids] : teams_in_force(store, course, assignment)) add(ids);
  for (const auto& [id, person] : course.people) add({id});
  store_members(store, course, assignment);
}

gradebook::Entry blank_entry(const Course& course, const Unit& unit) {
  gradebook::Entry entry{{.id = unit.id, .name = unit.name}};
  std::vector<std::string> handles;
  for (const std::string& id : unit.members) {
    const Person* person = course.person(id);
    entry.members.push_back(person ? intake::Person(*person) : intake::Person{id});
    if (person) std::ranges::copy(person->handles, std::back_inserter(handles));
  }
  entry.fields[intake::kHandles] = join(handles, "\n");
  entry.fields[intake::kCourseId] = unit.plain_id();
  if (course.has_canvas_ids) entry.fields["canvas"] = join(unit.members, " ");
  return entry;
}

}  // namespace warpmark::term
