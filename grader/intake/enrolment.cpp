#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "intake/names.hpp"
#include "intake/roster.hpp"
#include "intake/times.hpp"
#include "support/text.hpp"

// Joins the hand-ins with the roster. A key that fits two students fits neither.
namespace warpmark::intake {
namespace {

using Student = Roster::Student;
using Students = std::vector<const Student*>;

/// Spreadsheets drop the zeros in front of a number.
std::string handle_key(const std::string& handle) {
  if (!is_whole_number(handle)) return lower(handle);
  return handle.substr(std::min(handle.find_first_not_of('0'), handle.size() - 1));
}

/// In any order of its words, and with umlauts spelt out as ILIAS does.
std::set<std::string> name_keys(const std::string& name) {
  std::string spelt = name;
  for (const char* pair : {"ä=ae", "ö=oe", "ü=ue", "Ä=ae", "Ö=oe", "Ü=ue"})
    spelt = replace_all(spelt, split(pair, '=')[0], split(pair, '=')[1]);
  std::set<std::string> keys;
  for (const std::string& form : {name, spelt}) {
    std::vector<std::string> words = plain_words(form);
    for (size_t turn = 0; turn < words.size(); ++turn) {
      keys.insert(join(words, ""));
      std::rotate(words.begin(), words.begin() + 1, words.end());
    }
  }
  return keys;
}

/// "lab3-" in "lab3-ada" and "lab3-bob", as classrooms name their repositories.
size_t shared_prefix(const std::vector<HandIn>& hand_ins) {
  std::string prefix = hand_ins.front().id;
  for (const HandIn& hand_in : hand_ins)
    prefix.erase(std::ranges::mismatch(prefix, hand_in.id).in1, prefix.end());
  return prefix.find_last_of("-_") + 1;
}

class Enrolment {
 public:
  Enrolment(const Roster& roster, ClassList& list)
      : roster_(roster),
        list_(list),
        shares_ids_((roster.kind == Roster::MoodleWorksheet && list.platform == Platform::Moodle) ||
                    (roster.kind == Roster::CanvasGradebook && list.platform == Platform::Canvas)),
        prefix_(shared_prefix(list.hand_ins)) {
    for (const Student& student : roster.students) {
      by_id_[handle_key(student.id)].push_back(&student);
      std::set<std::string> handles;
      for (const std::string& handle : student.handles)
        handles.insert({handle_key(handle), handle_key(handle.substr(0, handle.find('@')))});
      for (const std::string& handle : handles) by_handle_[handle].push_back(&student);
      for (const std::string& key : name_keys(student.name.empty() ? student.id : student.name))
        by_name_[key].push_back(&student);
      by_team_[folded(student.team)].push_back(&student);
    }
  }

  void run() {
    std::map<const Student*, std::vector<std::string>> work;
    for (HandIn& hand_in : list_.hand_ins) {
      const Students students = enrol(hand_in);
      for (const Student* student : students) work[student].push_back(hand_in.id);
      describe(hand_in, students);
    }
    for (const Student& student : roster_.students) {
      const std::vector<std::string>& ids = work[&student];
      if (ids.empty()) list_.missing.push_back(student);
      if (ids.size() > 1)
        list_.remarks.push_back(fmt::format("{} ({}) has several submissions: {}.", student.name,
                                            student.id, join(ids, ", ")));
    }
    if (!unread_time_.empty())
      list_.remarks.push_back(fmt::format(
          "Times in the roster such as '{}' could not be read. Write them as 2026-03-02 09:15.",
          unread_time_));
  }

 private:
  using Index = std::map<std::string, Students>;

  static const Student* only(const Index& index, const std::string& key) {
    const auto found = index.find(key);
    return !key.empty() && found != index.end() && found->second.size() == 1 ? found->second[0]
                                                                             : nullptr;
  }

  const Student* find(const Person& person) const {
    const Student* by_id = only(by_id_, handle_key(person.id));
    if (shares_ids_) {
      // The number of a team's folder may be the group's, and someone else's too.
      const bool is_other_team = by_id && list_.platform == Platform::Moodle &&
                                 !folded(person.name).starts_with(folded(by_id->team));
      return is_other_team ? nullptr : by_id;
    }
    if (!by_id) by_id = only(by_handle_, handle_key(person.id));
    if (!by_id && list_.platform == Platform::Folders && prefix_ < person.id.size())
      by_id = only(by_handle_, handle_key(person.id.substr(prefix_)));
    // Some versions of Moodle cut their folders' names short, to "Ada Example_12_".
    if (const auto words = split(person.id, '_'); !by_id && words.size() > 1) {
      const Student* numbered = only(by_id_, handle_key(words[1]));
      if (numbered && folded(numbered->name) == folded(words[0])) by_id = numbered;
    }
    const Student* by_name = only(by_name_, folded(person.name));
    // The numbers of the other platforms are their own, and rarely a roster's.
    const bool trusts_id =
        list_.platform == Platform::Folders || list_.platform == Platform::Gradescope;
    for (const Student* found : {only(by_handle_, handle_key(person.email)),
                                 trusts_id ? by_id : by_name, trusts_id ? by_name : by_id}) {
      if (found) return found;
    }
    return nullptr;
  }

  Students team_of(const HandIn& hand_in) const {
    const bool is_folder = list_.platform == Platform::Folders;
    if (hand_in.members.size() != 1 || (is_folder && find(hand_in.members[0]))) return {};
    for (const size_t skipped :
         {size_t{0}, is_folder ? std::min(prefix_, hand_in.name.size()) : 0}) {
      const auto team = by_team_.find(folded(hand_in.name.substr(skipped)));
      if (team != by_team_.end() && !team->first.empty()) return team->second;
    }
    return {};
  }

  Students enrol(HandIn& hand_in) {
    Students students = team_of(hand_in);
    if (!students.empty()) {
      hand_in.name = students[0]->team;
      hand_in.members.clear();
      for (const Student* student : students) hand_in.members.push_back(*student);
      return students;
    }
    for (Person& member : hand_in.members) {
      const Student* student = find(member);
      if (!student) {
        list_.remarks.push_back(fmt::format("{}, of the submission {}, is not on the roster.",
                                            member.name, hand_in.id));
        continue;
      }
      students.push_back(student);
      if (member.id.empty() || list_.platform == Platform::Folders) member.id = student->id;
      if (!student->name.empty()) member.name = student->name;
      if (member.email.empty()) member.email = student->email;
      if (hand_in.members.size() == 1) hand_in.name = member.name;
    }
    return students;
  }

  void describe(HandIn& hand_in, const Students& students) {
    std::vector<std::string> ids;
    for (const Student* student : students) {
      ids.push_back(student->id);
      // In other lists, a group may be a whole tutorial.
      if (roster_.kind == Roster::MoodleWorksheet && !student->team.empty())
        hand_in.fields["team"] = student->team;
      hand_in.flagged_late |= student->late;
      if (!hand_in.submitted_at && hand_in.submitted_local.empty() &&
          std::ranges::any_of(student->submitted, is_digit) &&
          !read_time(student->submitted, hand_in))
        hand_in.fields[kUnreadTime] = unread_time_ = student->submitted;
    }
    if (roster_.kind == Roster::MoodleWorksheet) hand_in.fields["moodle"] = join(ids, " ");
    // Canvas's export of groups has Canvas's ids too.
    const auto own = hand_in.fields.find("canvas");
    if ((roster_.kind == Roster::CanvasGradebook && !ids.empty()) ||
        (own != hand_in.fields.end() && std::ranges::count(ids, own->second) > 0))
      hand_in.fields["canvas"] = join(ids, " ");
  }

  const Roster& roster_;
  ClassList& list_;
  bool shares_ids_;
  size_t prefix_;
  Index by_id_;
  Index by_handle_;
  Index by_name_;
  Index by_team_;
  std::string unread_time_;
};

}  // namespace

void apply_roster(const Roster& roster, ClassList& list) { Enrolment(roster, list).run(); }

}  // namespace warpmark::intake
