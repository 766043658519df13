#include <fmt/format.h>

#include "course/intake/roster.hpp"
#include "service/identity/accounts.hpp"
#include "service/site/handlers.hpp"
#include "service/site/marking/work.hpp"
#include "service/site/running/editing.hpp"
#include "service/term/marks/deadlines.hpp"
#include "service/term/tokens.hpp"
#include "submission/names.hpp"
#include "support/hash.hpp"
#include "support/own_files.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

using spec::Node;

const std::vector<std::pair<std::string, std::string>> kRoles{
    {"", "Student"}, {"marker", "Marker"}, {"instructor", "Instructor"}};

std::string address_of_person(const std::string& id) {
  return http::with_query("/course/person", {{"id", id}});
}

const term::Person& person_asked_for(const Visit& visit, const std::string& id) {
  if (const term::Person* person = visit.course->person(id)) return *person;
  throw Refusal(404, "There is nobody with this id in the course.");
}

Node with_dropped(const Node& root, const std::string& id, bool is_dropped) {
  std::vector<Node> ids = root.items_of("dropped");
  std::erase_if(ids, [&](const Node& each) { return each.text() == id; });
  if (is_dropped) ids.push_back(Node::scalar("", id));
  return with_node(root, Node::list("dropped", ids));
}

Node with_person(const Node& root, const std::string& id, const Node& facts,
                 const std::string& role) {
  const Node students =
      map_at(root, "students")
          .with(facts.children().empty() ? Node::scalar(id, "") : facts.with_key(id));
  return with_node(root.with(students), with_text(map_at(root, "staff"), id, role));
}

void write_people(Page& page, const Visit& visit) {
  std::map<std::string, std::string> teams;
  for (const auto& [name, ids] : visit.course->teams) {
    for (const std::string& id : ids) teams[id] = name;
  }
  page.open("section", {{"class", "card"}});
  Pager pager(page, visit);
  page.table({"Id", "Name", "Team", "Role"});
  for (const auto& [id, person] : visit.course->people) {
    if (!pager.shows(id + " " + person.name)) continue;
    page.open("tr").open("td");
    page.link(address_of_person(id), id).close();
    page.cell(person.name)
        .cell(teams[id])
        .cell(person.is_dropped ? "Dropped" : kRoles.at(static_cast<size_t>(person.role)).second)
        .close();
  }
  page.end_table();
  pager.finish();
  page.close();
}

/// Whoever a new roster lacks is dropped rather than forgotten, so their extensions and teams still
/// fit.
Node with_roster(const Visit& visit, const Node& root, const std::string& name,
                 std::vector<std::string>& gone, std::vector<std::string>& still_out) {
  std::set<std::string> listed;
  for (const intake::Roster::Student& student :
       intake::read_roster(visit.term.folder() / name).students) {
    listed.insert(student.id);
    if (const term::Person* person = visit.course->person(student.id); person && person->is_dropped)
      still_out.push_back(student.id);
  }
  const Node added = map_at(root, "students");
  Node changed = with_text(root, "roster", name);
  for (const auto& [id, person] : visit.course->people) {
    if (!person.is_staff() && !person.is_dropped && !listed.contains(id) && !added.find(id))
      changed = with_dropped(changed, gone.emplace_back(id), true);
  }
  if (!gone.empty() && 2 * gone.size() > visit.course->people.size() &&
      visit.database().number("SELECT 1 FROM attempts LIMIT 1") != 0)
    throw Refusal(400,
                  "This roster lacks most of the course's students, so it was not loaded. Check "
                  "that it is this course's, with the same kind of ids.");
  return changed;
}

}  // namespace

Response people_page(Visit& visit) {
  Page page(visit, "People");
  page.div("title").leaf("h1", {}, "People");
  page.link("#change", "Roster, links and teams", "button").close();
  write_people(page, visit);
  page.open("div", {{"id", "change"}});
  page.card("Personal links")
      .paragraph(
          "The file has a link for each person who has none yet. Send each only their own; it "
          "cannot be shown again.",
          "faint");
  page.open("form", {{"method", "post"}, {"action", "/course/people"}, {"data-plain", ""}});
  page.hidden("csrf", visit.csrf_token())
      .button("Make and download links", "", "links")
      .close()
      .close();
  page.card("Load a roster")
      .paragraph(
          "It is a CSV file or a workbook with ids and names, and perhaps the columns team and "
          "late days. Students that it lacks are dropped, and their work is kept.",
          "faint");
  page.open("form", {{"data-uploads-to",
                      http::with_query("/course/roster", {{"version", visit.course->version}})},
                     {"class", "row"}});
  page.input("Roster", "roster", "", "", "file").button("Load it").close().close();
  course_form(page.card("Add someone"), visit, "/course/people", "row")
      .input("Id", "id")
      .input("Name", "name")
      .select("Role", "role", kRoles)
      .button("Add", "", "add")
      .close()
      .close();
  page.card("Teams").paragraph("A change does not reach assignments that are due or published.",
                               "faint");
  course_form(page, visit, "/course/people")
      .text_area("One team to a line, as name: id, id", "teams",
                 lines_of_teams(visit.course->teams), 6, "code")
      .button("Save the teams", "", "teams");
  return page.reply();
}

Response change_people(Visit& visit) {
  if (visit.form["do"] == "links")
    return http::download(
        "links.csv",
        term::invite(visit.term, *visit.course, term::uninvited(visit.term, *visit.course), false));
  if (visit.form["do"] == "teams") {
    return edit_course(visit, "/course/people", "Saved in course.yaml.",
                       [&](const Node& root) { return root.with(teams_in(visit.field("teams"))); });
  }
  const std::string id = visit.field("id");
  if (id.empty() || visit.course->person(id))
    throw Refusal(
        400, id.empty() ? "Give the person an id." : "Someone in the course has this id already.");
  return edit_course(visit, address_of_person(id), "Added. Make a link for them below.",
                     [&](const Node& root) {
                       return with_person(root, id, with_fields(Node::map("", {}), visit, {"name"}),
                                          visit.field("role"));
                     });
}

Response load_roster(Visit& visit) {
  const std::string_view bytes = visit.request->body.view();
  // Each roster gets a name of its own, so that a refused one leaves the course as it was.
  const std::string name = fmt::format("roster-{:.8}{}", to_hex(sha256(bytes)),
                                       bytes.starts_with("PK") ? ".xlsx" : ".csv");
  OwnFiles own(visit.term.folder(), OwnFiles::Closed);
  const bool is_new = !fs::exists(visit.term.folder() / name);
  own.write(name, bytes);
  visit.form.emplace("version", visit.query("version"));
  try {
    std::vector<std::string> gone;
    std::vector<std::string> still_out;
    Response response = edit_course(
        visit, "/course/people", "The roster is loaded, as " + name + ".",
        [&](const Node& root) { return with_roster(visit, root, name, gone, still_out); });
    if (!gone.empty())
      visit.site.tell(visit.person->id,
                      "Dropped, with their work kept: " + submission::some_of(gone) + ".");
    if (!still_out.empty())
      visit.site.tell(visit.person->id,
                      "These are on the roster, but stay dropped until you put them back: " +
                          submission::some_of(still_out) + ".");
    return response;
  } catch (...) {
    if (is_new) own.remove(name);
    throw;
  }
}

Response person_page(Visit& visit) {
  const term::Person& person = person_asked_for(visit, visit.query("id"));
  const http::Fields own{{"id", person.id}, {"version", visit.course->version}};
  const auto action = [&](Page& page, const char* name, const char* label, const char* style = "") {
    http::Fields fields = own;
    fields.emplace("do", name);
    page.action("/course/person", label, fields, style);
  };
  Page page(visit, person.label());
  page.leaf("h1", {}, person.label());
  course_form(page.card(person.id), visit, "/course/person")
      .hidden("id", person.id)
      .div("fields")
      .input("Name", "name", person.name);
  page.select("Role", "role", kRoles, kRoles.at(static_cast<size_t>(person.role)).first);
  page.input("Late days", "late_days", std::to_string(person.late_days),
             fmt::format("{} left",
                         term::late_days_left(visit.term, *visit.course, nullptr, person.id)))
      .close();
  page.button("Save", "primary", "save").close().close();
  page.card("Access")
      .paragraph(
          "Both of these end all earlier links, sessions and tokens. Withdrawing also unties the "
          "accounts at the university.",
          "faint")
      .div("actions");
  action(page, "link", "Make a new link");
  action(page, "withdraw", "Withdraw all access", "danger");
  page.close().close();
  page.card("Membership")
      .paragraph(
          "A dropped student cannot sign in, and is in no export. Their work and marks are kept.",
          "faint");
  action(page, person.is_dropped ? "restore" : "drop",
         person.is_dropped ? "Put back into the course" : "Drop from the course",
         person.is_dropped ? "" : "danger");
  return page.reply();
}

Response change_person(Visit& visit) {
  const term::Person& person = person_asked_for(visit, visit.field("id"));
  const std::string action = visit.form["do"];
  const std::string here = address_of_person(person.id);
  if (&person == visit.person && (action != "save" || visit.field("role") != "instructor"))
    throw Refusal(
        400,
        "This would lock you out. Ask another instructor, or use `warpmark invite` on the server.");
  if (action == "link" || action == "withdraw") term::revoke_tokens_of(visit.term, person.id);
  if (action == "link")
    return visit.go_to(here, fmt::format("Send this to {} alone: {}", person.label(),
                                         term::new_link(visit.term, *visit.course, person.id)));
  if (action == "withdraw") {
    identity::untie_accounts_of(visit.term, person.id);
    return visit.go_to(here, "Their link, tokens and sessions are withdrawn.");
  }
  return edit_course(visit, here, "Saved in course.yaml.", [&](const Node& root) {
    if (action != "save") {
      const Node changed = with_dropped(root, person.id, action == "drop");
      const bool is_only_known_as_dropped =
          action != "drop" && person.name.empty() && !map_at(root, "students").find(person.id);
      return is_only_known_as_dropped
                 ? with_person(changed, person.id, Node(),
                               kRoles.at(static_cast<size_t>(person.role)).first)
                 : changed;
    }
    Node facts =
        with_text(with_text(Node::map("", {}), "name", visit.field("name")), "email", person.email);
    if (visit.field("late_days") != std::to_string(visit.course->late_days) ||
        person.late_days != visit.course->late_days)
      facts = with_fields(facts, visit, {"late_days"});
    return with_person(root, person.id, facts, visit.field("role"));
  });
}

}  // namespace warpmark::site
