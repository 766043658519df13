#include "intake/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "intake/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostTitleRows = 20;
constexpr size_t kMostBytes = 64 << 20;

enum Role { Id, Login, Email, Name, FirstName, LastName, Team, Submitted, Status, Grade };
/// The columns of each role, the likeliest first.
using Columns = std::map<Role, std::vector<size_t>>;

const std::map<Role, std::vector<std::string>>& headings_by_role() {
  static const std::map<Role, std::vector<std::string>> headings{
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
      {Team, split_words("team teamname group groupname gruppe groupe grupo")},
      {Submitted, split_words("lastmodifiedsubmission zuletztgeandertabgabe submitted submittedat "
                              "submissiontime")},
      {Status, {"status"}},
      {Grade, {"grade", "bewertung"}}};
  return headings;
}

Columns columns_of(const Row& heading) {
  std::vector<std::string> names;
  for (size_t i = 0; i < heading.cells.size(); ++i)
    names.push_back(folded(Roster::text(heading, i)));
  Columns columns;
  for (const auto& [role, known] : headings_by_role()) {
    for (const std::string& name : known) {
      const auto found = std::ranges::find(names, name);
      if (found != names.end()) columns[role].push_back(found - names.begin());
    }
  }
  return columns;
}

/// How well a row serves as the heading; 0 if it says nowhere who a student is.
size_t merit_of(const Row& row) {
  const Columns columns = columns_of(row);
  return columns.empty() || columns.begin()->first > LastName ? 0 : columns.size();
}

/// "Participant 123" is "Participant " and "123".
std::pair<std::string, std::string> split_identifier(const std::string& text) {
  const size_t digits = text.find_last_not_of("0123456789") + 1;
  return {text.substr(0, digits), text.substr(digits)};
}

bool is_decimal(const std::string& text) {
  const std::vector<std::string> parts = split(replace_all(text, ",", "."), '.');
  return parts.size() == 2 && is_whole_number(parts[0]) && is_whole_number(parts[1]);
}

/// A spreadsheet may write 1001 as 1001.0.
std::string as_id(const std::string& text) {
  const size_t point = text.find('.');
  return is_decimal(text) && point != std::string::npos && text.find_last_not_of('0') == point
             ? text.substr(0, point)
             : text;
}

class RosterReader {
 public:
  explicit RosterReader(const fs::path& file) : file_(file) {
    std::string& bytes = roster_.bytes = read_file(file, kMostBytes + 1);
    if (bytes.size() > kMostBytes) fail("is larger than 64 MiB. Give the list of one class.");
    if (fs::is_directory(file) || bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF"))
      fail("is no text file. Save the roster as CSV.");
    if (bytes.find('\0') < 4) bytes = decode_text(bytes);
  }

  Roster read() && {
    find_heading();
    if (rows_.empty()) fail("lists no students. Give a CSV file with one student a row.");
    recognise_worksheet();
    if (roster_.kind == Roster::List && columns_.empty()) guess_columns();
    const auto has = [&](const char* name) { return roster_.column_of(name).has_value(); };
    if (has("ID") && has("Section") && (has("Student") || has("LastName")))
      roster_.kind = Roster::CanvasGradebook;
    for (Row& row : rows_) add(std::move(row));
    if (roster_.students.empty())
      fail("lists no students. Give a CSV file with one student a row.");
    return std::move(roster_);
  }

 private:
  [[noreturn]] void fail(const std::string& problem, int line = 0) const {
    throw UsageError(
        fmt::format("{}{}: {}", file_.string(), line > 0 ? fmt::format(":{}", line) : "", problem));
  }

  /// Takes the separator and the row that give the most known headings, or else the most cells.
  void find_heading() {
    std::pair<size_t, size_t> best;
    size_t heading = 0;
    for (const char separator : {',', ';', '\t', '|'}) {
      const std::vector<Row> rows = read_rows(roster_.bytes, separator);
      for (size_t i = 0; i < std::min(rows.size(), kMostTitleRows); ++i) {
        const size_t merit = merit_of(rows[i]);
        const std::pair score(merit, rows[i].cells.size());
        if (score <= best || (merit == 0 && i > 0)) continue;
        best = score;
        heading = i;
        rows_ = rows;
        roster_.separator = separator;
      }
    }
    if (rows_.empty()) return;
    const bool is_foreign_worksheet = rows_.size() > 1 && rows_[0].cells.size() > 4 &&
                                      split_identifier(rows_[0].cells[0].text).second.empty() &&
                                      is_identifier(rows_[1].cells[0].text);
    if (best.first == 0 && !is_foreign_worksheet) return;
    columns_ = columns_of(rows_[heading]);
    for (size_t i = 0; i < rows_[heading].cells.size(); ++i)
      roster_.headings.push_back(Roster::text(rows_[heading], i));
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<ptrdiff_t>(heading) + 1);
  }

  static bool is_identifier(const std::string& text) {
    const auto [word, number] = split_identifier(text);
    return word.size() >= 6 && !number.empty() && std::ranges::none_of(word, is_digit);
  }

  /// By its shape, since its headings are in the user's language.
  void recognise_worksheet() {
    const size_t id = columns_.contains(Id) ? columns_[Id][0] : 0;
    const std::string word = split_identifier(Roster::text(rows_[0], id)).first;
    std::vector<const Row*> participants;
    for (const Row& row : rows_) {
      const std::string text = Roster::text(row, id);
      if (is_identifier(text) && text.starts_with(word)) participants.push_back(&row);
    }
    if (2 * participants.size() <= rows_.size()) return;
    for (size_t column = id + 2; column < roster_.headings.size(); ++column) {
      const std::string maximum = Roster::text(*participants[0], column);
      if (is_decimal(maximum) && std::ranges::all_of(participants, [&](const Row* row) {
            return Roster::text(*row, column) == maximum;
          }))
        roster_.grade_column = column - 1;
    }
    if (columns_.contains(Grade)) roster_.grade_column = columns_[Grade][0];
    if (!roster_.grade_column && folded(word) != "participant") return;
    roster_.kind = Roster::MoodleWorksheet;
    columns_[Id].insert(columns_[Id].begin(), id);
  }

  /// A list without a heading: an id, and perhaps a name and an address.
  void guess_columns() {
    const Row& first = rows_[0];
    const auto is_telling = [](const Cell& cell) {
      return cell.text.find_first_of("0123456789@") != std::string::npos;
    };
    if (first.cells.size() > 1 && std::ranges::none_of(first.cells, is_telling))
      fail("no column is known by its heading. Head the columns id, name, email, login or team.",
           first.line);
    columns_[Id].push_back(0);
    for (size_t i = 0; i < first.cells.size(); ++i) {
      if (contains(first.cells[i].text, "@")) {
        columns_[Email].push_back(i);
      } else if (i > 0 && !is_telling(first.cells[i])) {
        columns_[columns_.contains(Name) ? FirstName : Name].push_back(i);
      }
    }
  }

  std::string cell(const Row& row, Role role) {
    for (const size_t column : columns_[role]) {
      if (std::string text = shown(Roster::text(row, column)); !text.empty()) return text;
    }
    return "";
  }

  std::string name_in(const Row& row) {
    const std::string first = cell(row, FirstName);
    std::string name = cell(row, Name);
    // Beside a first name, "Name" may be the family's.
    if (!name.empty() && contains(name, first)) return name;
    const std::string last = cell(row, LastName);
    return std::string(trim(first + " " + (last.empty() ? name : last)));
  }

  void add(Row row) {
    Roster::Student student{{as_id(cell(row, Id)), name_in(row), cell(row, Email)}};
    for (const Role role : {Id, Login, Email}) {
      for (const size_t column : columns_[role])
        student.handles.push_back(as_id(Roster::text(row, column)));
    }
    if (roster_.kind == Roster::MoodleWorksheet) {
      student.handles[0] = student.id = split_identifier(Roster::text(row, columns_[Id][0])).second;
      const std::vector<std::string> status = plain_words(cell(row, Status));
      student.late = std::ranges::count(status, "late") + std::ranges::count(status, "spat") > 0;
    }
    const bool is_nobody = roster_.kind != Roster::List &&
                           (!is_whole_number(student.id) || student.name == "Student, Test");
    for (const std::string& other : {cell(row, Login), student.email, student.name}) {
      if (student.id.empty()) student.id = other;
    }
    if (is_nobody || student.id.empty() || is_footer(row, student))
      return roster_.other_rows.push_back(std::move(row));
    student.team = cell(row, Team);
    student.submitted = cell(row, Submitted);
    student.row = std::move(row);
    const auto [earlier, is_new] = by_id_.try_emplace(student.id, roster_.students.size());
    if (is_new) return roster_.students.push_back(std::move(student));
    const Roster::Student& twin = roster_.students[earlier->second];
    if (twin.name != student.name) {
      fail(fmt::format("the id '{}' is also on line {}. Give each student an id of their own.",
                       student.id, twin.row.line),
           student.row.line);
    }
  }

  /// A comment, a sum, or the heading again.
  bool is_footer(const Row& row, const Roster::Student& student) const {
    const std::string first = Roster::text(row, 0);
    return first.starts_with('#') || first.starts_with("```") ||
           (folded(first) == "total" && student.email.empty()) ||
           (!roster_.headings.empty() && !first.empty() && first == roster_.headings[0]);
  }

  fs::path file_;
  Roster roster_;
  std::vector<Row> rows_;
  Columns columns_;
  std::map<std::string, size_t> by_id_;
};

}  // namespace

std::string Roster::text(const Row& row, size_t column) {
  if (column >= row.cells.size()) return "";
  return std::string(
      trim(replace_all(composed(row.cells[column].text, "WINDOWS-1252"), "\u00A0", " ")));
}

std::optional<size_t> Roster::column_of(std::string_view heading) const {
  const auto found = std::ranges::find(headings, folded(heading), folded);
  return found == headings.end() ? std::nullopt : std::optional<size_t>(found - headings.begin());
}

Roster read_roster(const fs::path& file) { return RosterReader(file).read(); }

}  // namespace warpmark::intake
