#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "course/intake/hand_in_fields.hpp"
#include "course/intake/origin.hpp"
#include "course/intake/roster_index.hpp"
#include "course/intake/roster_times.hpp"
#include "submission/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

submission::Names prefixes_of(const std::string& id) {
  submission::Names prefixes;
  for (size_t end = 1; end < id.size(); ++end) {
    if (id[end - 1] == '-' || id[end - 1] == '_') prefixes.push_back(id.substr(0, end));
  }
  return prefixes;
}

class Enrolment {
 public:
  Enrolment(const Roster& roster, ClassList& list)
      : roster_(roster), list_(list), index_(roster), times_(roster) {
    for (HandIn& hand_in : list.hand_ins) {
      const Platform platform = platforms_[&hand_in] = return_to_origin(list.platform, hand_in);
      if (platform == Platform::Moodle) ++moodle_names_[hand_in.name];
      if (platform != Platform::Folders) continue;
      ++folders_;
      for (const std::string& prefix : prefixes_of(hand_in.name)) ++prefixes_[prefix];
    }
    has_participants_numbers_ = is_worksheet() && !roster.is_for_teams && most_names_agree();
  }

  void run() {
    std::map<const Student*, submission::Names> work;
    for (HandIn& hand_in : list_.hand_ins) {
      const Platform platform = platforms_.at(&hand_in);
      const Students students = enrol(platform, hand_in);
      for (const Student* student : students) work[student].push_back(hand_in.id);
      describe(platform, students, hand_in);
      times_.describe(students, hand_in);
    }
    expect_no_hidden_groups();
    list_.missing.clear();
    for (const Student& student : roster_.students) {
      const submission::Names& ids = work[&student];
      if (ids.empty()) list_.missing.push_back(student);
      if (ids.size() > 1)
        remark(fmt::format("{} ({}) has several submissions: {}.", student.name, student.id,
                           join(ids, ", ")));
    }
    for (const std::string& text : times_.remarks()) remark(text);
  }

 private:
  using Student = RosterIndex::Student;
  using Students = RosterIndex::Students;

  void remark(const std::string& text) {
    if (std::ranges::count(list_.remarks, text) == 0) list_.remarks.push_back(text);
  }

  bool is_worksheet() const { return roster_.kind == Roster::MoodleWorksheet; }

  /// Returns the name with and without prefixes that most folders share, as classroom repos do.
  submission::Names forms_of(const std::string& folder) const {
    submission::Names forms{folder};
    for (const std::string& prefix : prefixes_of(folder)) {
      if (prefixes_.contains(prefix) && 2 * prefixes_.at(prefix) > folders_)
        forms.push_back(folder.substr(prefix.size()));
    }
    return forms;
  }

  /// A folder's number may be both a group's and a participant's, so the name has to agree too.
  bool is_named_for(const std::string& folder, const Student& student) const {
    // Older versions of Moodle give each member a folder, such as "Red-Ada Example".
    if (roster_.is_for_teams)
      return as_in_moodle_folder(folder).starts_with(as_in_moodle_folder(student.team) + "-");
    const auto is_own_identifier = [&](const std::string& handle) {
      return submission::folded(handle) == submission::folded(folder) + student.id;
    };
    const bool is_blind = (moodle_names_.size() == 1 && moodle_names_.begin()->second > 1) ||
                          std::ranges::any_of(student.handles, is_own_identifier);
    const submission::Names words = submission::plain_words(student.name);
    const auto is_in_name = [&](const std::string& word) {
      return std::ranges::count(words, word) > 0 && !is_whole_number(word);
    };
    return is_blind || words.empty() ||
           submission::folded(folder) == submission::folded(student.name) ||
           std::ranges::any_of(submission::plain_words(folder), is_in_name);
  }

  /// If most names agree, the numbers are participants' and the rest have changed their names.
  bool most_names_agree() const {
    int lead = 0;
    for (const auto& [hand_in, platform] : platforms_) {
      if (platform != Platform::Moodle) continue;
      const Student* student = index_.by_id(hand_in->id);
      lead += student && is_named_for(hand_in->name, *student) ? 1 : -1;
    }
    return lead > 0;
  }

  const Student* find(Platform platform, const Person& person) const {
    const Student* by_id = index_.by_id(person.id);
    if (platform == Platform::Canvas && roster_.kind == Roster::CanvasGradebook) return by_id;
    if (platform == Platform::Moodle) {
      if (by_id && !has_participants_numbers_ && !is_named_for(person.name, *by_id))
        by_id = nullptr;
      if (is_worksheet()) return by_id;
    } else {
      for (const std::string& form :
           platform == Platform::Folders ? forms_of(person.id) : submission::Names{person.id}) {
        if (!by_id) by_id = index_.by_handle(form);
      }
    }
    // Some versions of Moodle shorten folder names to "Ada Example_12_".
    if (const auto words = split(person.id, '_'); !by_id && words.size() > 1) {
      const Student* numbered = index_.by_id(words[1]);
      if (numbered && submission::folded(numbered->name) == submission::folded(words[0]))
        by_id = numbered;
    }
    const Student* by_name = index_.by_name(person.name);
    // The other platforms use internal ids, which a roster rarely has.
    const bool trusts_id = platform == Platform::Folders || platform == Platform::Gradescope;
    for (const Student* found : {index_.by_handle(person.email), trusts_id ? by_id : by_name,
                                 trusts_id ? by_name : by_id}) {
      if (found) return found;
    }
    return nullptr;
  }

  void expect_no_team_called(const std::string& folder, const Student& student) const {
    const Students team = index_.team_named(folder);
    if (team.empty() || team == Students{&student}) return;
    // If some folder matches no team, the teams are tutorial groups and the match is a coincidence.
    const auto is_a_teams = [&](const HandIn& one) { return !index_.team_named(one.id).empty(); };
    if (!std::ranges::all_of(list_.hand_ins, is_a_teams)) return;
    throw UsageError(fmt::format(
        "{}: the folder '{}' may be the student {} or the team of that name. Rename the teams, or "
        "take their column out.",
        roster_.file.string(), submission::shown(folder), submission::shown(student.name)));
  }

  Students team_of(Platform platform, const HandIn& hand_in) const {
    if (hand_in.members.size() != 1) return {};
    if (platform == Platform::Canvas)
      return index_.team_named(hand_in.name, index_.by_id(hand_in.members[0].id));
    if (platform != Platform::Folders) return index_.team_named(hand_in.name);
    if (const Student* student = find(platform, hand_in.members[0])) {
      expect_no_team_called(hand_in.name, *student);
      return {};
    }
    for (const std::string& form : forms_of(hand_in.name)) {
      if (Students team = index_.team_named(form); !team.empty()) return team;
    }
    return {};
  }

  /// An unmatched folder that is named after a cell reveals a column of groups that was missed.
  void expect_no_hidden_groups() const {
    for (size_t column = 2; !unmatched_folders_.empty() && column < roster_.grade_column;
         ++column) {
      const auto names_a_folder = [&](const Student& student) {
        const std::string text = submission::text_at(student.row, column);
        return text != student.team && text != student.name &&
               unmatched_folders_.contains(as_in_moodle_folder(text));
      };
      if (std::ranges::none_of(roster_.students, names_a_folder)) continue;
      throw UsageError(
          fmt::format("{}: the column '{}' seems to hold the groups, but is not where Moodle puts "
                      "them. Head it Group.",
                      roster_.file.string(), submission::shown(roster_.headings[column])));
    }
  }

  Students enrol(Platform platform, HandIn& hand_in) {
    Students students = team_of(platform, hand_in);
    if (!students.empty()) {
      hand_in.name = students[0]->team;
      hand_in.members.clear();
      for (const Student* student : students) hand_in.members.push_back(*student);
      return students;
    }
    for (Person& member : hand_in.members) {
      const Student* student = find(platform, member);
      if (!student) {
        if (platform == Platform::Moodle) unmatched_folders_.insert(member.name);
        remark(fmt::format("{}, of the submission {}, is not on the roster.", member.name,
                           hand_in.id));
        continue;
      }
      students.push_back(student);
      if (member.id.empty() || platform == Platform::Folders) member.id = student->id;
      if (!student->name.empty()) member.name = student->name;
      if (member.email.empty()) member.email = student->email;
      if (hand_in.members.size() == 1) hand_in.name = member.name;
    }
    return students;
  }

  void describe(Platform platform, const Students& students, HandIn& hand_in) const {
    submission::Names ids;
    submission::Names handles;
    for (const Student* student : students) {
      ids.push_back(student->id);
      handles.insert(handles.end(), student->handles.begin(), student->handles.end());
      // In other rosters, a group may be a whole tutorial.
      if (roster_.is_for_teams && !student->team.empty()) hand_in.fields[kTeam] = student->team;
    }
    if (!handles.empty()) hand_in.fields[kHandles] = join(handles, "\n");
    if (is_worksheet()) hand_in.fields["moodle"] = join(ids, " ");
    // Without groups, the worksheet gives Moodle's number even for work that came another way.
    if (is_worksheet() && !roster_.is_for_teams && platform != Platform::Moodle && ids.size() == 1)
      hand_in.fields[kMoodleFolder] =
          fmt::format("{}_{}_assignsubmission_file_",
                      replace_all(submission::safe_id(hand_in.name), "_", " "), ids[0]);
    // Canvas's export of groups has Canvas's ids too.
    const auto own = hand_in.fields.find("canvas");
    if ((roster_.kind == Roster::CanvasGradebook && !ids.empty()) ||
        (own != hand_in.fields.end() && std::ranges::count(ids, own->second) > 0))
      hand_in.fields["canvas"] = join(ids, " ");
  }

  const Roster& roster_;
  ClassList& list_;
  const RosterIndex index_;
  RosterTimes times_;
  std::map<const HandIn*, Platform> platforms_;
  /// These two maps count the hand-ins that have each name or prefix.
  std::map<std::string, size_t> moodle_names_;
  std::map<std::string, size_t> prefixes_;
  size_t folders_ = 0;
  bool has_participants_numbers_ = false;
  std::set<std::string> unmatched_folders_;
};

}  // namespace

void apply_roster(const Roster& roster, ClassList& list) { Enrolment(roster, list).run(); }

}  // namespace warpmark::intake
