#include "course/intake/roster_columns.hpp"

#include <algorithm>

#include "course/intake/times.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

const std::map<Role, submission::Names>& headings_by_role() {
  using enum Role;
  static const std::map<Role, submission::Names> headings{
      {Id, split_words("canvasuserid identifier identifiant identificador id studentid sid "
                       "studentnumber studentno idnumber idnummer matrikelnummer matrikelnr matrnr "
                       "matriculationnumber matriculationno sisuserid userid")},
      {Login, split_words("login loginid sisloginid username user benutzername kennung netid "
                          "githubusername github folder")},
      {Email, split_words("email emailaddress emailadresse mail")},
      {Name, split_words("fullname vollstandigername nomcomplet nombrecompleto student studentname "
                         "name")},
      {FirstName, split_words("firstname givenname first vorname")},
      {LastName, split_words("lastname surname familyname last nachname")},
      {Team, split_words("team teamname group groupname gruppe groupe grupo gruppo groep")},
      {Submitted, split_words("lastmodifiedsubmission zuletztgeandertabgabe submitted submittedat "
                              "submissiontime")},
      {Due, split_words("extension extendeduntil verlangerung duedate due deadline "
                        "falligkeitsdatum abgabetermin frist")},
      {Status, split_words("status statut stato estado estatus")},
      {Marker, split_words("marker bewerterin")},
      {Grade, {"grade", "bewertung"}},
      {Maximum, {"maximumgrade", "bestwertung"}}};
  return headings;
}

bool has_stem(const std::string& heading, const char* stems) {
  return std::ranges::any_of(split_words(stems),
                             [name = submission::folded(heading)](const std::string& stem) {
                               return contains(name, stem);
                             });
}

bool speaks_of_submission(const std::string& heading) {
  const std::string name = submission::folded(heading);
  const auto has_any = [&](const char* stems) { return has_stem(heading, stems); };
  if (has_any("due deadline until allow exten first frist termin limit scadenza")) return false;
  return is_one_of(name, "time|date|datetime|zeit|zeitpunkt|datum|completiontime") ||
         has_any(
             "submit submission handedin handin turnedin upload received timestamp abgabe "
             "abgegeben eingereicht zeitstempel horodat marcatemporal entrega consegna");
}

}  // namespace

Columns columns_by_heading(const submission::Row& heading) {
  submission::Names names;
  for (size_t i = 0; i < heading.cells.size(); ++i)
    names.push_back(submission::folded(submission::text_at(heading, i)));
  Columns columns;
  for (const auto& [role, known] : headings_by_role()) {
    for (const std::string& name : known) {
      for (size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) columns[role].push_back(i);
      }
    }
  }
  return columns;
}

std::vector<std::string> RosterTable::column(size_t index) const {
  submission::Names cells;
  cells.reserve(rows.size());
  for (const submission::Row* row : rows) cells.push_back(submission::text_at(*row, index));
  return cells;
}

bool RosterTable::has_only(size_t index,
                           const std::function<bool(const std::string&)>& fits) const {
  return std::ranges::all_of(
      rows, [&](const submission::Row* row) { return fits(submission::text_at(*row, index)); });
}

bool RosterTable::holds_times(size_t index) const {
  submission::Names cells = column(index);
  std::erase_if(cells,
                [](const std::string& cell) { return std::ranges::none_of(cell, is_digit); });
  return 2 * std::ranges::count_if(cells, looks_like_time) > std::ssize(cells);
}

void find_due_columns(const RosterTable& table, Columns& columns) {
  for (size_t i = 0; i < table.headings.size(); ++i) {
    if (std::ranges::any_of(
            columns, [&](const auto& role) { return std::ranges::count(role.second, i) > 0; }))
      continue;
    if (has_stem(table.headings[i],
                 "exten deadline duedate frist verlang prolong prorrog proroga")) {
      columns[Role::Due].push_back(i);
    } else if (table.holds_times(i) && !speaks_of_submission(table.headings[i]) &&
               2 * std::ranges::count(table.column(i), "") >= std::ssize(table.rows)) {
      columns[Role::PerhapsDue].push_back(i);
    }
  }
}

std::string find_time_column(const RosterTable& table, Columns& columns) {
  std::vector<size_t> of_times;
  std::vector<size_t> of_submission;
  for (size_t i = 0; i < table.headings.size(); ++i) {
    const bool is_due =
        columns.contains(Role::Due) && std::ranges::count(columns[Role::Due], i) > 0;
    if (is_due || !table.holds_times(i)) continue;
    of_times.push_back(i);
    if (speaks_of_submission(table.headings[i])) of_submission.push_back(i);
  }
  // A column "Submitted" may hold only yes and no, next to the column of times.
  if (columns.contains(Role::Submitted) && table.holds_times(columns[Role::Submitted][0]))
    of_submission = columns[Role::Submitted];
  if (of_submission.empty()) return of_times.empty() ? "" : table.headings[of_times[0]];
  columns[Role::Submitted] = of_submission;
  const auto is_clock = [](const std::string& cell) { return cell.empty() || cell.find(':') <= 2; };
  if (of_submission.size() == 1 && table.has_only(of_submission[0] + 1, is_clock))
    columns[Role::Clock] = {of_submission[0] + 1};
  return "";
}

}  // namespace warpmark::intake
