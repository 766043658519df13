#pragma once

#include <nlohmann/json.hpp>

#include "service/site/site.hpp"

namespace warpmark::site {

using http::Refusal;
using http::Response;
using nlohmann::json;
using term::Assignment;
using term::Credits;
using term::Row;

/// A Visit is one request that has been let in.
struct Visit {
  Site& site;
  term::Term& term;
  std::shared_ptr<const term::Course> course;
  const http::Request* request = nullptr;
  /// These two point into `course`. The person is null on a route that anyone may take.
  const term::Person* person = nullptr;
  const Assignment* assignment = nullptr;
  /// This is the value of the path's {id} or {rest}.
  std::string argument;
  /// The session is empty for a caller who came with a token.
  std::string session;
  /// The form is the decoded body of a POST from a page.
  http::Fields form;

  std::string query(const char* name) const { return request->query[name]; }
  /// Returns the field as trimmed, printable text.
  std::string field(const char* name) const;
  json json_body() const;
  term::Database& database() const { return term.database(); }
  bool is_instructor() const { return person->role == term::Role::Instructor; }

  /// These two return the paths of the assignment's pages, to which a page's own name is added.
  std::string student_path(const std::string& page = "") const {
    return "/a/" + assignment->name + page;
  }
  std::string staff_path(const std::string& page = "") const {
    return "/staff/" + assignment->name + page;
  }

  /// Goes on to a page, which shows the message.
  Response go_to(const std::string& path, const std::string& message = "") const;

  /// Cookies carry the course's mark, since several courses may share a host.
  std::string cookie(const char* name) const;
  void set_cookie(Response& response, const char* name, const std::string& value,
                  int64_t seconds) const;
  std::string csrf_token() const;
};

Response json_reply(const json& value, int status = 200);
/// Returns 0 for anything but a whole number.
int64_t number_in(const std::string& text);
Refusal not_found();

/// A picture is sent as one, under a policy that lets nothing in it run. All else is a download.
Response untrusted_file(const std::string& name, std::string bytes);
bool is_picture(const fs::path& name);

}  // namespace warpmark::site
