#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/running/editing.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

/// A page offers only these, so that it cannot be used to read the server's other files.
std::vector<std::pair<std::string, std::string>> specs_on_offer(const Visit& visit) {
  std::vector<std::pair<std::string, std::string>> specs;
  for (const fs::path& parent :
       {visit.term.folder(), visit.term.folder() / "specs", data_directory() / "specs"}) {
    std::error_code absent;
    const bool is_own = is_within(parent, visit.term.folder());
    const std::set<fs::path> folders(fs::directory_iterator(parent, absent),
                                     fs::directory_iterator{});
    for (const fs::path& folder : folders) {
      const std::string name = folder.lexically_relative(is_own ? visit.term.folder() : parent);
      if (fs::exists(folder / "assignment.yaml", absent))
        specs.emplace_back(name, name + (is_own ? "" : " (bundled)"));
    }
  }
  return specs;
}

spec::Node new_assignment(const Visit& visit) {
  using spec::Node;
  if (std::ranges::count(specs_on_offer(visit), visit.field("spec"),
                         &std::pair<std::string, std::string>::first) == 0)
    throw Refusal(
        400, "There is no such spec. Put its folder into the course's, and load the page again.");
  std::vector<Node> parts;
  for (const std::string& id : split_words(replace_all(visit.field("parts"), ",", " ")))
    parts.push_back(Node::scalar("", id));
  return with_node(with_fields(Node::map("", {}), visit, {"spec", "name", "opens", "due"}),
                   Node::list("parts", parts));
}

}  // namespace

Response settings_page(Visit& visit) {
  const spec::Node& root = visit.course->root;
  Page page(visit, "Settings");
  page.leaf("h1", {}, "Settings");
  page.paragraph(
      "Whatever you save on these pages is written into course.yaml, and whatever you write there "
      "shows here.",
      "faint");
  course_form(page.card("The course"), visit, "/course/settings")
      .div("fields")
      .input("Title", "title", root.text_or("title", ""));
  page.input("Time zone", "time_zone", root.text_or("time_zone", ""),
             "Such as Europe/Berlin. Deadlines move with it.");
  page.input("Late days for each student", "late_days", root.text_or("late_days", ""),
             "By default 0");
  page.input("Lowest marks to drop", "drop_lowest", root.text_or("drop_lowest", ""), "By default 0")
      .close();
  page.button("Save", "primary", "course").close().close();
  page.open("section", {{"class", "card"}, {"id", "add"}}).leaf("h2", {}, "Add an assignment");
  course_form(page, visit, "/course/settings")
      .div("fields")
      .select("Spec", "spec", specs_on_offer(visit));
  page.input("Name", "name", "", "Such as sheet1; by default the spec's")
      .input("Parts", "parts", "", "Such as 1, 2, 3; by default all");
  page.input("Opens", "opens", "", "By default at once", "datetime-local")
      .input("Due", "due", "", "", "datetime-local")
      .close();
  page.button("Add the assignment", "primary", "add");
  return page.reply();
}

Response change_settings(Visit& visit) {
  if (visit.form["do"] != "add") {
    return edit_course(
        visit, "/course/settings", "Saved in course.yaml.", [&](const spec::Node& root) {
          return with_fields(root, visit, {"title", "time_zone", "late_days", "drop_lowest"});
        });
  }
  return edit_course(visit, "/", "The assignment is added.", [&](const spec::Node& root) {
    std::vector<spec::Node> all = root.items_of("assignments");
    all.push_back(new_assignment(visit));
    return root.with(spec::Node::list("assignments", all));
  });
}

}  // namespace warpmark::site
