#include "service/term/marks/totals.hpp"

#include <algorithm>

#include "service/term/marks/standings.hpp"
#include "submission/formats/sheet.hpp"

namespace warpmark::term {

std::optional<Credits> total_of(const Course& course, std::vector<Cell>& cells) {
  if (std::ranges::count(cells, Cell::Undecided, &Cell::state) > 0 ||
      std::ranges::count(cells, Cell::NotYet, &Cell::state) == std::ssize(cells))
    return std::nullopt;
  std::vector<std::pair<Credits, size_t>> droppable;
  Credits sum;
  size_t reckoned = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Assignment& assignment = course.assignments.at(i);
    if (cells[i].state == Cell::NotYet || assignment.weight == 0) continue;
    const Credits weighted = Credits::of(cells[i].score.value() * assignment.weight);
    sum.millionths += weighted.millionths;
    ++reckoned;
    if (!assignment.always_counts) droppable.emplace_back(weighted, i);
  }
  std::ranges::sort(droppable);
  for (size_t i = 0;
       i < droppable.size() && static_cast<int64_t>(i) < course.drop_lowest && i + 1 < reckoned;
       ++i) {
    sum = sum - droppable[i].first;
    cells[droppable[i].second].is_dropped = true;
  }
  return sum;
}

std::vector<Cell> published_cells(Store& store, const Course& course, const Person& student) {
  std::vector<Cell> cells;
  for (const Assignment& assignment : course.assignments) {
    Cell& cell = cells.emplace_back();
    if (published_at(store, assignment) == 0) continue;
    const Database::Values key{assignment.scope, student.id};
    const bool has_work = store.database().number(
                              "SELECT 1 FROM members JOIN standings USING (assignment, hand_in) "
                              "WHERE assignment = ? AND student = ?",
                              key) != 0;
    cell.state = has_work ? Cell::Undecided : Cell::Missing;
    store.database().run("SELECT score FROM published WHERE assignment = ? AND student = ?", key,
                         [&](const Row& row) {
                           cell = {Cell::Decided, Credits{row.number(0)}};
                         });
  }
  return cells;
}

std::string grades_csv(Term& term) {
  catch_up(term);
  const auto course = term.course();
  std::vector<std::string> headings{"id", "name"};
  std::vector<Cell> blank;
  for (const Assignment& assignment : course->assignments) {
    headings.push_back(assignment.name);
    blank.push_back({published_at(term, assignment) != 0 ? Cell::Missing : Cell::NotYet});
  }
  headings.emplace_back("total");
  std::map<std::string, std::pair<std::string, std::vector<Cell>>> lines;
  for (const auto& [id, person] : course->people) {
    if (!person.is_staff() && !person.is_dropped) lines[id] = {person.name, blank};
  }
  if (course->is_graded_folder) {
    term.database().run("SELECT id, name FROM missing WHERE assignment = ''", {},
                        [&](const Row& row) {
                          lines[row.text(0)] = {row.text(1), blank};
                        });
  }
  for (size_t i = 0; i < blank.size(); ++i) {
    term.database().run(
        course->is_graded_folder ? "SELECT hand_in, score, name FROM standings WHERE assignment = ?"
                                 : "SELECT student, score, name FROM members JOIN standings USING "
                                   "(assignment, hand_in) WHERE assignment = ?",
        {course->assignments[i].scope}, [&](const Row& row) {
          if (course->is_graded_folder) lines[row.text(0)] = {row.text(2), blank};
          if (const auto line = lines.find(row.text(0)); line != lines.end())
            line->second.second[i] = {row.number_or_null(1) ? Cell::Decided : Cell::Undecided,
                                      Credits{row.number(1)}};
        });
  }
  std::string csv = submission::csv_line(headings);
  for (auto& [id, line] : lines) {
    auto& [name, cells] = line;
    std::vector<std::string> texts{id, name};
    for (const Cell& cell : cells)
      texts.push_back(cell.state == Cell::Decided ? cell.score.text() : "");
    const std::optional<Credits> total = total_of(*course, cells);
    texts.push_back(total ? total->text() : "");
    csv += submission::csv_line(texts);
  }
  return csv;
}

}  // namespace warpmark::term
