#include "course/intake/roster_index.hpp"

#include <algorithm>
#include <set>

#include "course/intake/handles.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

std::string loose_team_key(std::string name) {
  for (const char* entity : {"amp;", "lt;", "gt;", "quot;", "#039;", "#39;"})
    name = replace_all(std::move(name), entity, "");
  return submission::folded(name);
}

}  // namespace

RosterIndex::RosterIndex(const Roster& roster) {
  for (const Student& student : roster.students) {
    by_id_[handle_key(student.id)].push_back(&student);
    std::set<std::string> handles;
    for (const std::string& handle : student.handles) handles.merge(handle_keys(handle));
    for (const std::string& handle : handles) by_handle_[handle].push_back(&student);
    for (const std::string& key : name_keys(student.name.empty() ? student.id : student.name))
      by_name_[key].push_back(&student);
    // In a list that people typed, "red" and "Red" are one team.
    const std::string team = roster.is_for_teams ? student.team : lower(student.team);
    if (!team.empty()) teams_[loose_team_key(team)][team].push_back(&student);
  }
}

const Roster::Student* RosterIndex::only(const Index& index, const std::string& key) {
  const auto found = index.find(key);
  return !key.empty() && found != index.end() && found->second.size() == 1 ? found->second[0]
                                                                           : nullptr;
}

const Roster::Student* RosterIndex::by_id(const std::string& id) const {
  return only(by_id_, handle_key(id));
}

const Roster::Student* RosterIndex::by_handle(const std::string& handle) const {
  return only(by_handle_, handle_key(handle));
}

const Roster::Student* RosterIndex::by_name(const std::string& name) const {
  return only(by_name_, submission::folded(name));
}

RosterIndex::Students RosterIndex::team_named(const std::string& name,
                                              const Student* member) const {
  const auto alike = teams_.find(loose_team_key(name));
  if (alike == teams_.end()) return {};
  std::vector<Students> fitting;
  for (const auto& [team, students] : alike->second) {
    const bool is_lone = alike->second.size() == 1 && !alike->first.empty();
    const bool is_spelt_so = as_in_moodle_folder(students[0]->team) == as_in_moodle_folder(name);
    if (member ? std::ranges::count(students, member) > 0 : is_lone || is_spelt_so)
      fitting.push_back(students);
  }
  return fitting.size() == 1 ? fitting[0] : Students();
}

std::string as_in_moodle_folder(const std::string& name) {
  // Moodle escapes the name as HTML, and then drops characters that are unsafe in file names.
  std::string text = replace_all(replace_all(name, "&amp;", "&"), "&", "amp;");
  text = replace_all(replace_all(replace_all(text, "<", "lt;"), ">", "gt;"), "_", " ");
  std::erase_if(text, [](char c) { return contains("\"`|':\\/", {&c, 1}); });
  return join(split_words(text), " ");
}

}  // namespace warpmark::intake
