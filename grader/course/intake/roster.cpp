#include "course/intake/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "course/intake/worksheet.hpp"
#include "submission/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostTitleRows = 20;

/// In an unknown language, the heading is recognised as the row of words above the participants.
bool heads_worksheet(const std::vector<submission::Row>& rows, size_t index) {
  const std::vector<submission::Cell>& cells = rows[index].cells;
  const auto is_word = [](const submission::Cell& cell) {
    return std::ranges::none_of(cell.text, is_digit);
  };
  return cells.size() > 4 && !cells[1].text.empty() && is_word(cells[0]) &&
         std::ranges::none_of(cells, looks_like_time, &submission::Cell::text) &&
         is_participant(submission::text_at(rows[std::min(index + 2, rows.size() - 1)], 0));
}

/// Scores a row as a candidate heading. Returns 0 if no column identifies a student.
size_t heading_score(const std::vector<submission::Row>& rows, size_t index) {
  const Columns columns = columns_by_heading(rows[index]);
  if (heads_worksheet(rows, index)) return columns.size() + 1;
  return columns.empty() || columns.begin()->first > Role::LastName ? 0 : columns.size();
}

class RosterReader {
 public:
  explicit RosterReader(const fs::path& file) : roster_{.file = file} {}

  Roster read() && {
    const submission::Tables tables = submission::read_tables(roster_.file);
    find_heading(tables);
    if (rows_.empty()) fail("lists no students. Give a table with one student a row.");
    recognise_columns();
    for (submission::Row& row : rows_) add(std::move(row));
    if (roster_.students.empty()) fail("lists no students. Give a table with one student a row.");
    submission::Names times;
    for (const Roster::Student& student : roster_.students) {
      for (const submission::Names* some : {&student.submitted, &student.due, &student.extensions})
        times.insert(times.end(), some->begin(), some->end());
    }
    roster_.date_conventions = DateConventions(times, tables.are_from_workbook);
    return std::move(roster_);
  }

 private:
  [[noreturn]] void fail(const std::string& problem, int line = 0) const {
    throw UsageError(fmt::format("{}{}: {}", roster_.file.string(),
                                 line > 0 ? fmt::format(":{}", line) : "", problem));
  }

  /// Picks the sheet, separator and row with the most known headings, or else the most cells.
  void find_heading(const submission::Tables& tables) {
    std::pair<size_t, size_t> best;
    size_t heading = 0;
    for (const std::string& text : tables.texts) {
      for (const char separator : std::string_view(tables.are_from_workbook ? "," : ",;\t|")) {
        const std::vector<submission::Row> rows = submission::read_rows(text, separator);
        for (size_t i = 0; i < std::min(rows.size(), kMostTitleRows); ++i) {
          const size_t merit = heading_score(rows, i);
          const std::pair score(merit, rows[i].cells.size());
          if (score <= best || (merit == 0 && i > 0)) continue;
          best = score;
          heading = i;
          rows_ = rows;
        }
      }
    }
    if (best.first == 0) return;
    columns_ = columns_by_heading(rows_[heading]);
    for (size_t i = 0; i < rows_[heading].cells.size(); ++i)
      roster_.headings.push_back(submission::text_at(rows_[heading], i));
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<ptrdiff_t>(heading) + 1);
  }

  void recognise_columns() {
    RosterTable table{roster_.headings};
    for (const submission::Row& row : rows_) table.rows.push_back(&row);
    if (const auto shape = recognise_worksheet(table, columns_)) {
      roster_.kind = Roster::MoodleWorksheet;
      roster_.grade_column = shape->grade;
      roster_.maximum_column = shape->maximum;
      roster_.first_comment_column = shape->first_comment;
      roster_.is_for_teams = columns_.contains(Role::Team);
      return;
    }
    const bool names_nobody = columns_.empty() || columns_.begin()->first > Role::LastName;
    if (names_nobody) guess_columns();
    const auto has = [&](const char* name) { return roster_.column_of(name).has_value(); };
    if (has("ID") && has("Section") && (has("Student") || has("LastName")))
      roster_.kind = Roster::CanvasGradebook;
    if (roster_.kind == Roster::List) find_due_columns(table, columns_);
    roster_.unknown_time_column = submission::shown(find_time_column(table, columns_));
  }

  /// A list without a heading is taken to have an id, and perhaps a name and an address.
  void guess_columns() {
    const submission::Row& first = rows_[0];
    const auto is_telling = [](const submission::Cell& cell) {
      return cell.text.find_first_of("0123456789@") != std::string::npos;
    };
    if (first.cells.size() > 1 && std::ranges::none_of(first.cells, is_telling))
      fail("no column is known by its heading. Head the columns id, name, email, login or team.",
           first.line);
    columns_[Role::Id].push_back(0);
    for (size_t i = 0; i < first.cells.size(); ++i) {
      if (contains(first.cells[i].text, "@")) {
        columns_[Role::Email].push_back(i);
      } else if (i > 0 && !is_telling(first.cells[i])) {
        columns_[columns_.contains(Role::Name) ? Role::FirstName : Role::Name].push_back(i);
      }
    }
  }

  submission::Names cells(const submission::Row& row, Role role) {
    submission::Names texts;
    for (const size_t column : columns_[role])
      texts.push_back(submission::shown(submission::text_at(row, column)));
    std::erase(texts, "");
    return texts;
  }

  std::string cell(const submission::Row& row, Role role) {
    const submission::Names texts = cells(row, role);
    return texts.empty() ? "" : texts[0];
  }

  std::string name_in(const submission::Row& row) {
    const std::string first = cell(row, Role::FirstName);
    std::string name = cell(row, Role::Name);
    // Next to a first name, the column "Name" may hold the family name.
    if (!name.empty() && contains(name, first)) return name;
    const std::string last = cell(row, Role::LastName);
    return std::string(trim(first + " " + (last.empty() ? name : last)));
  }

  void add(submission::Row row) {
    Roster::Student student{{submission::without_zero_decimals(cell(row, Role::Id)), name_in(row),
                             cell(row, Role::Email)}};
    for (const Role role : {Role::Id, Role::Login, Role::Email})
      std::ranges::transform(cells(row, role), std::back_inserter(student.handles),
                             submission::without_zero_decimals);
    if (roster_.kind == Roster::MoodleWorksheet) {
      const std::string identifier = submission::text_at(row, columns_[Role::Id][0]);
      student.id = is_participant(identifier) ? split_identifier(identifier).second : "";
      student.handles.push_back(student.id);
    }
    const bool is_nobody = roster_.kind != Roster::List &&
                           (!is_whole_number(student.id) || student.name == "Student, Test");
    for (const std::string& other : {cell(row, Role::Login), student.email, student.name}) {
      if (student.id.empty()) student.id = other;
    }
    if (is_nobody || student.id.empty() || is_footer(row, student))
      return roster_.other_rows.push_back(std::move(row));
    student.team = cell(row, Role::Team);
    student.row = row;
    const auto [place, is_new] = by_id_.try_emplace(lower(student.id), roster_.students.size());
    if (is_new) roster_.students.push_back(student);
    Roster::Student& listed = roster_.students[place->second];
    if (submission::folded(listed.name) != submission::folded(student.name)) {
      fail(fmt::format("the id '{}' is also on line {}. Give each student an id of their own.",
                       student.id, listed.row.line),
           row.line);
    }
    if (!is_new) std::ranges::copy(student.handles, std::back_inserter(listed.handles));
    add_times(row, listed);
  }

  void add_times(const submission::Row& row, Roster::Student& student) {
    for (const std::string& time : cells(row, Role::Submitted)) {
      if (std::ranges::any_of(time, is_digit))
        student.submitted.emplace_back(trim(time + " " + cell(row, Role::Clock)));
    }
    std::ranges::copy(cells(row, Role::Due), std::back_inserter(student.due));
    // This text is deliberately no time, so that a marker decides wherever it matters.
    for (const size_t column : columns_[Role::PerhapsDue]) {
      if (!submission::text_at(row, column).empty())
        student.extensions.push_back(submission::shown("a time under " + roster_.headings[column]));
    }
    if (columns_[Role::Status].empty()) return;
    const WorksheetStatus status(submission::text_at(row, columns_[Role::Status][0]));
    // In other rosters, a status such as "Enrolled (part time)" would look like a draft.
    if (roster_.kind != Roster::MoodleWorksheet &&
        !submission::folded(status.draft).starts_with("draft"))
      return;
    if (!status.draft.empty()) student.draft = submission::shown(status.draft);
    if (!status.extension.empty())
      student.extensions.push_back(submission::shown(status.extension));
    student.late |= status.is_late;
  }

  bool is_footer(const submission::Row& row, const Roster::Student& student) const {
    const std::string first = submission::text_at(row, 0);
    return first.starts_with('#') || first.starts_with("```") ||
           (submission::folded(first) == "total" && student.email.empty()) ||
           (!roster_.headings.empty() && !first.empty() && first == roster_.headings[0]);
  }

  Roster roster_;
  std::vector<submission::Row> rows_;
  Columns columns_;
  std::map<std::string, size_t> by_id_;
};

}  // namespace

std::optional<size_t> Roster::column_of(std::string_view heading) const {
  const auto found = std::ranges::find(headings, submission::folded(heading), submission::folded);
  return found == headings.end() ? std::nullopt : std::optional<size_t>(found - headings.begin());
}

Roster read_roster(const fs::path& file) { return RosterReader(file).read(); }

}  // namespace warpmark::intake
