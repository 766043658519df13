#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/running/editing.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

/// A time with seconds or an offset does not fit the browser's picker, and is edited as text.
void write_time_field(Page& page, const char* label, const char* key, const std::string& text) {
  const auto time = gradebook::WrittenTime::parse(text);
  const bool fits = text.empty() || (time && !time->offset && text.size() == 16);
  page.input(label, key, fits ? replace_all(text, " ", "T") : text, "",
             fits ? "datetime-local" : "text");
}

void write_dates(Page& page, const Visit& visit) {
  const spec::Node& node = visit.assignment->place;
  const spec::Node late = map_at(node, "late");
  const std::string zone = node.text_or("time_zone", visit.course->root.text_or("time_zone", ""));
  page.card("Dates and rules")
      .paragraph(zone.empty() ? "Give the course a time zone under Settings first."
                              : fmt::format("Times here are those of {}.", zone),
                 "faint");
  course_form(page, visit, visit.staff_path("/settings"))
      .div("fields")
      .input("Title", "title", node.text_or("title", ""), "By default the spec's");
  write_time_field(page, "Opens", "opens", node.text_or("opens", ""));
  write_time_field(page, "Due", "due", node.text_or("due", ""));
  page.input("Grace", "grace", node.text_or("grace", ""), "Such as 15 min");
  page.input("Late penalty", "penalty", late.text_or("penalty", ""),
             "Credits, or a share such as 10 %");
  page.input("For each", "per", late.text_or("per", ""), "Such as 1 day; by default once");
  page.input("At most", "most", late.text_or("most", ""), "Such as 50 %");
  page.input("No credits after", "cutoff", late.text_or("cutoff", ""), "Such as 3 days");
  page.select("Which hand-in counts", "counts",
              {{"", "The last"}, {"first", "The first"}, {"best", "The best"}},
              node.text_or("counts", ""));
  page.input("Weight in the total", "weight", node.text_or("weight", ""), "By default 1").close();
  page.checkbox("It is never the one that is dropped", "always_counts", "true",
                visit.assignment->always_counts);
  page.button("Save", "primary", "dates").close().close();
}

void write_extensions(Page& page, const Visit& visit) {
  page.card("Extensions");
  const std::vector<spec::Node> granted = visit.assignment->place.entries_of("extensions");
  if (!granted.empty()) {
    page.table({"Student", "Extension", "Change"});
    for (const spec::Node& each : granted) {
      const term::Person* person = visit.course->person(each.key());
      page.open("tr");
      page.cell(person ? fmt::format("{} ({})", person->label(), person->id) : each.key())
          .cell(each.text())
          .open("td");
      page.action(
              visit.staff_path("/settings"), "Remove",
              {{"do", "extension"}, {"student", each.key()}, {"version", visit.course->version}},
              "quiet")
          .close()
          .close();
    }
    page.end_table();
  }
  course_form(page, visit, visit.staff_path("/settings"), "row")
      .input("Student's id", "student")
      .input("By, or until", "until", "", "Such as 2 days, or 2027-02-01 20:00");
  page.button("Give the extension", "", "extension").close().close();
}

void write_own_teams(Page& page, const Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  term::Teams teams;
  for (const auto& [id, unit] : assignment.units) {
    if (unit.members.size() > 1) teams[id] = unit.members;
  }
  page.card("Teams").paragraph(assignment.own_teams
                                   ? "This assignment has teams of its own."
                                   : "These are the course's teams. They no longer follow it once "
                                     "this assignment is due or published.",
                               "faint");
  course_form(page, visit, visit.staff_path("/settings"))
      .text_area("One team to a line, as name: id, id", "teams",
                 lines_of_teams(assignment.own_teams.value_or(teams)), 4, "code");
  page.div("actions").button("Use these for this assignment", "", "teams");
  if (assignment.own_teams) page.button("Use the course's teams", "", "course-teams");
  page.close().close().close();
}

}  // namespace

Response dates_page(Visit& visit) {
  Page page = Page::for_staff(visit, "/settings");
  write_dates(page, visit);
  write_extensions(page, visit);
  write_own_teams(page, visit);
  page.card("Take it out of the course")
      .paragraph(
          "Its work and marks are kept, and come back if you add it again under the same name.",
          "faint");
  page.action(visit.staff_path("/settings"), "Remove the assignment",
              {{"do", "remove"}, {"version", visit.course->version}}, "danger");
  return page.reply();
}

Response change_dates(Visit& visit) {
  using spec::Node;
  const std::string action = visit.form["do"];
  return edit_assignment(
      visit, action == "remove" ? "/" : visit.staff_path("/settings"), "Saved in course.yaml.",
      [&](const Node& node) {
        if (action == "remove") return Node::map("", {});
        if (action == "teams") return node.with(teams_in(visit.field("teams")));
        if (action == "course-teams") return node.without("teams");
        if (action == "extension") {
          const Node granted = map_at(node, "extensions");
          if (visit.field("student").empty() ||
              (visit.field("until").empty() && visit.form.contains("until")))
            throw Refusal(400, "An extension needs a student's id, and a length or an end.");
          return with_node(node, with_text(granted, visit.field("student"), visit.field("until")));
        }
        const Node late =
            with_fields(map_at(node, "late"), visit, {"penalty", "per", "most", "cutoff"});
        return with_node(
            with_fields(node, visit,
                        {"title", "opens", "due", "grace", "counts", "weight", "always_counts"}),
            late);
      });
}

}  // namespace warpmark::site
