#pragma once

#include "service/site/page.hpp"

/// These pages change the course by rewriting course.yaml, so the file and the pages cannot
/// disagree.
namespace warpmark::site {

/// Opens a form that is refused if the course's files change before it is sent.
Page& course_form(Page& page, const Visit& visit, const std::string& action,
                  const char* style = "");

/// Applies the change to course.yaml's root, and goes on to `path`.
Response edit_course(Visit& visit, const std::string& path, const std::string& message,
                     const std::function<spec::Node(const spec::Node&)>& change);
/// Applies the change to the visit's assignment.
Response edit_assignment(Visit& visit, const std::string& path, const std::string& message,
                         const std::function<spec::Node(const spec::Node&)>& change);

/// An empty text, map or list removes the key.
spec::Node with_text(const spec::Node& map, const std::string& key, const std::string& text);
spec::Node with_node(const spec::Node& map, const spec::Node& entry);
spec::Node map_at(const spec::Node& parent, const std::string& key);
/// Sets each key to the form's field of that name.
spec::Node with_fields(spec::Node map, const Visit& visit, std::initializer_list<const char*> keys);

/// Teams are typed one to a line, as "name: id, id".
std::string lines_of_teams(const term::Teams& teams);
spec::Node teams_in(const std::string& lines);

}  // namespace warpmark::site
