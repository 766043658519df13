#include "service/site/running/editing.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::site {

using spec::Node;

namespace {

/// A refused text never reaches the disk, so the number of its line would tell nobody anything.
/// Returns nothing if the error names no line of it.
std::string with_line_quoted(const std::string& error, const Node& refused) {
  const std::string file = "course.yaml:";
  const size_t at = error.find(file);
  const size_t colon = error.find(": ", at);
  if (colon == std::string::npos || colon < at + file.size()) return "";
  const auto number =
      static_cast<size_t>(number_in(error.substr(at + file.size(), colon - at - file.size())));
  const std::vector<std::string> lines = split(refused.to_yaml(), '\n');
  if (number == 0 || number > lines.size()) return "";
  return fmt::format("Nothing was saved, because of '{}'{}", trim(lines[number - 1]),
                     error.substr(colon));
}

}  // namespace

Page& course_form(Page& page, const Visit& visit, const std::string& action, const char* style) {
  return page.form(action, style).hidden("version", visit.course->version);
}

Response edit_course(Visit& visit, const std::string& path, const std::string& message,
                     const std::function<Node(const Node&)>& change) {
  const std::string version =
      visit.field("version").empty() ? visit.course->version : visit.field("version");
  Node changed;
  try {
    for (const std::string& note : visit.term.edit(
             version, [&](const term::Course& course) { return changed = change(course.root); }))
      visit.site.tell(visit.person->id, replace_all(note, visit.term.folder().string() + "/", ""));
  } catch (const UsageError& error) {
    if (const std::string told = with_line_quoted(error.what(), changed); !told.empty())
      throw Refusal(400, told);
    throw;
  }
  return visit.go_to(path, message);
}

Response edit_assignment(Visit& visit, const std::string& path, const std::string& message,
                         const std::function<Node(const Node&)>& change) {
  return edit_course(visit, path, message, [&](const Node& root) {
    std::vector<Node> all = root.items_of("assignments");
    for (Node& each : all) {
      if (each.to_yaml() == visit.assignment->place.to_yaml()) each = change(each);
    }
    std::erase_if(all, [](const Node& each) { return each.children().empty(); });
    return with_node(root, Node::list("assignments", all));
  });
}

Node with_text(const Node& map, const std::string& key, const std::string& text) {
  return text.empty() ? map.without(key) : map.with(Node::scalar(key, text));
}

Node with_node(const Node& map, const Node& entry) {
  return entry.children().empty() ? map.without(entry.key()) : map.with(entry);
}

Node map_at(const Node& parent, const std::string& key) {
  return Node::map(key, parent.entries_of(key));
}

Node with_fields(Node map, const Visit& visit, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    std::string text = visit.field(key);
    if (text.size() > 10 && text[10] == 'T' && gradebook::WrittenTime::parse(text)) text[10] = ' ';
    map = with_text(map, key, text);
  }
  return map;
}

std::string lines_of_teams(const term::Teams& teams) {
  std::string lines;
  for (const auto& [name, ids] : teams)
    lines += ids.empty() ? "" : fmt::format("{}: {}\n", name, join(ids, ", "));
  return lines;
}

Node teams_in(const std::string& lines) {
  Node teams = Node::map("teams", {});
  for (const std::string& line : split(lines, '\n')) {
    const size_t colon = line.rfind(':');
    std::vector<Node> members;
    for (const std::string& id : split(replace_all(line.substr(colon + 1), ";", ","), ',')) {
      if (!trim(id).empty()) members.push_back(Node::scalar("", std::string(trim(id))));
    }
    const std::string name(trim(line.substr(0, colon)));
    if (teams.find(name))
      throw Refusal(400, fmt::format("Two teams are called '{}'. Rename one.", name));
    if (!members.empty()) teams = teams.with(Node::list(name, members));
  }
  return teams.children().empty() ? Node::scalar("teams", "none") : teams;
}

}  // namespace warpmark::site
