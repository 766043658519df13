#include "service/site/page.hpp"

#include <fmt/format.h>

#include "service/term/work/answer_form.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

const char* named_if(bool is_wanted, const char* attribute) {
  return is_wanted ? attribute : nullptr;
}

std::string title_of_tab(const Assignment& assignment,
                         const std::vector<std::pair<std::string, std::string>>& pages,
                         const std::string& tab) {
  const auto own = std::ranges::find(pages, tab, &std::pair<std::string, std::string>::first);
  return own == pages.end() ? assignment.title : own->second + " · " + assignment.title;
}

}  // namespace

Page::Page(const Visit& visit, const std::string& title, Width width)
    : visit_(visit), nonce_(to_hex(random_bytes(16))) {
  const auto asset = [&](const char* name) {
    return fmt::format("/assets/{}?v={}", name, visit.site.assets_version);
  };
  trusted("<!DOCTYPE html>\n")
      .open("html", {{"lang", "en"}})
      .open("head")
      .empty("meta", {{"charset", "utf-8"}});
  empty("meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
  leaf("title", {}, fmt::format("{} · {}", title, visit.course->title));
  empty("link", {{"rel", "icon"}, {"href", asset("icon.svg")}});
  empty("link", {{"rel", "stylesheet"}, {"href", asset("app.css")}});
  leaf("script", {{"type", "module"}, {"src", asset("app.js")}}, "").close();
  const term::Person* person = visit.person;
  // Text that is not saved yet waits in the browser under the owner's key.
  const std::string owner =
      person ? Hash().add(visit.term.secret()).add(person->id).finish().substr(0, 16) : "";
  open("body", {{"data-csrf", person ? visit.csrf_token() : ""},
                {"data-nonce", nonce_},
                {"data-owner", owner},
                {"data-assignment", visit.assignment ? visit.assignment->name : ""},
                {"class", width == Wide ? "wide-page" : ""}});
  link("#content", "Skip to the content", "skip").open("header", {{"class", "top"}});
  link("/", visit.course->title, "brand").open("nav", {{"aria-label", "Course"}});
  if (person && visit.is_instructor() && !visit.course->is_graded_folder)
    link("/course/people", "People")
        .link("/course/settings", "Settings")
        .link("/course/platforms", "Platforms");
  if (person) link("/account", person->label());
  close().close().open("main", {{"id", "content"}});
  if (!person) return;
  if (const std::string problem = person->is_staff() ? visit.term.problem() : ""; !problem.empty())
    notice("The files on disk are not in force, and the earlier settings stay: " + problem, "bad");
  for (const std::string& message : visit.site.take_messages(person->id)) notice(message, "good");
}

void Page::tabs(const std::string& base,
                const std::vector<std::pair<std::string, std::string>>& pages,
                const std::string& current) {
  open("nav", {{"class", "tabs"}, {"aria-label", "Assignment"}});
  for (const auto& [page, label] : pages)
    leaf("a", {{"href", base + page}, {named_if(page == current, "aria-current"), "page"}}, label);
  close();
}

Page Page::for_student(const Visit& visit, const std::string& tab, Width width) {
  const Assignment& assignment = *visit.assignment;
  std::vector<std::pair<std::string, std::string>> pages{{"", "Handout"}};
  if (!term::fields_of(assignment).empty()) pages.emplace_back("/answers", "Answers");
  pages.insert(pages.end(), {{"/code", "Code"}, {"/hand-in", "Hand in"}, {"/marks", "Marks"}});
  if (grades_speed(visit)) pages.emplace_back("/leaderboard", "Leaderboard");
  Page page(visit, title_of_tab(assignment, pages, tab), width);
  page.div("masthead").div("title").leaf("h1", {}, assignment.title);
  if (visit.person->is_staff()) page.link(visit.staff_path(), "Leave the student's view", "button");
  page.leaf("span", {{"id", "saving"}, {"role", "status"}, {"class", "faint"}}, "").close();
  page.tabs(visit.student_path(), pages, tab);
  page.close();
  return page;
}

Page Page::for_staff(const Visit& visit, const std::string& tab, Width width) {
  const Assignment& assignment = *visit.assignment;
  std::vector<std::pair<std::string, std::string>> pages{
      {"", "Overview"}, {"/questions", "Marking"}, {"/students", "Students"}};
  if (grades_speed(visit)) pages.emplace_back("/leaderboard", "Leaderboard");
  if (visit.is_instructor() && assignment.spec)
    pages.insert(pages.end(), {{"/settings", "Dates"}, {"/spec", "Spec"}, {"/publish", "Publish"}});
  pages.emplace_back("/exports", "Exports");
  Page page(visit, title_of_tab(assignment, pages, tab), width);
  page.div("masthead").div("title").leaf("h1", {}, assignment.title);
  if (assignment.spec) page.link(visit.student_path(), "See it as a student", "button");
  page.close();
  page.tabs(visit.staff_path(), pages, tab);
  page.close();
  return page;
}

Response Page::reply(int status) {
  return {status,
          "text/html; charset=utf-8",
          finish(),
          {{"Content-Security-Policy",
            fmt::format(
                "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src "
                "'self' data:; "
                "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
                nonce_)}}};
}

Page& Page::div(const char* style) {
  open("div", {{"class", style}});
  return *this;
}

Page& Page::paragraph(const std::string& words, const char* style) {
  leaf("p", {{named_if(*style != 0, "class"), style}}, words);
  return *this;
}

Page& Page::notice(const std::string& words, const char* style) {
  leaf("p", {{"class", std::string("notice ") + style}, {"role", "status"}}, words);
  return *this;
}

Page& Page::badge(const std::string& words, const std::string& style) {
  leaf("span", {{"class", "badge " + style}}, words);
  return *this;
}

Page& Page::link(const std::string& address, const std::string& words, const char* style) {
  leaf("a", {{"href", address}, {named_if(*style != 0, "class"), style}}, words);
  return *this;
}

Page& Page::time(term::Instant instant) {
  const std::string whole = visit_.course->zone.text_of(instant);
  leaf("time", {{"datetime", whole}},
       fmt::format("{} {} (UTC{})", whole.substr(0, 10), whole.substr(11, 8), whole.substr(19)));
  return *this;
}

Page& Page::card(const std::string& heading) {
  open("section", {{"class", "card"}}).leaf("h2", {}, heading);
  return *this;
}

Page& Page::table(std::initializer_list<std::string> headings) {
  open("div", {{"class", "scrolls"}, {"tabindex", "0"}})
      .open("table", {{"class", "list"}})
      .open("thead")
      .open("tr");
  for (const std::string& heading : headings) {
    const bool is_number = heading.starts_with('#');
    leaf("th", {{"scope", "col"}, {named_if(is_number, "class"), "number"}},
         heading.substr(is_number ? 1 : 0));
  }
  close().close().open("tbody");
  return *this;
}

Page& Page::end_table() {
  close().close().close();
  return *this;
}

Page& Page::cell(const std::string& words) {
  leaf("td", {}, words);
  return *this;
}

Page& Page::number(const std::string& words) {
  leaf("td", {{"class", "number"}}, words);
  return *this;
}

Page& Page::form(const std::string& action, const char* style) {
  open("form", {{"method", "post"}, {"action", action}, {"class", style}});
  return hidden("csrf", visit_.csrf_token());
}

Page& Page::hidden(const char* name, const std::string& value) {
  empty("input", {{"type", "hidden"}, {"name", name}, {"value", value}});
  return *this;
}

Page& Page::input(const std::string& label, const char* name, const std::string& value,
                  const std::string& hint, const char* type) {
  open("label", {{"class", "field"}}).leaf("span", {}, label);
  empty("input", {{"type", type}, {"name", name}, {"value", value}, {"autocomplete", "off"}});
  if (!hint.empty()) leaf("small", {}, hint);
  close();
  return *this;
}

/// A parser drops the line break right after the tag, and so none of the value's.
Page& Page::text_area(const std::string& label, const char* name, const std::string& value,
                      int rows, const char* style) {
  open("label", {{"class", "field whole"}}).leaf("span", {}, label);
  leaf("textarea", {{"name", name}, {"rows", std::to_string(rows)}, {"class", style}}, "\n" + value)
      .close();
  return *this;
}

Page& Page::select(const std::string& label, const char* name,
                   const std::vector<std::pair<std::string, std::string>>& options,
                   const std::string& chosen) {
  open("label", {{"class", "field"}}).leaf("span", {}, label).open("select", {{"name", name}});
  for (const auto& [value, words] : options)
    leaf("option", {{"value", value}, {named_if(value == chosen, "selected"), ""}}, words);
  close().close();
  return *this;
}

Page& Page::checkbox(const std::string& label, const char* name, const std::string& value,
                     bool is_checked) {
  open("label", {{"class", "tick"}})
      .empty("input", {{"type", "checkbox"},
                       {"name", name},
                       {"value", value},
                       {named_if(is_checked, "checked"), ""}});
  text(label).close();
  return *this;
}

Page& Page::button(const std::string& label, const char* style, const std::string& action) {
  leaf("button",
       {{"class", style},
        {named_if(!action.empty(), "name"), "do"},
        {named_if(!action.empty(), "value"), action}},
       label);
  return *this;
}

Page& Page::action(const std::string& address, const std::string& label, const http::Fields& fields,
                   const char* style) {
  form(address, "inline");
  for (const auto& [name, value] : fields) hidden(name.c_str(), value);
  button(label, style).close();
  return *this;
}

std::string out_of(Credits score, Credits most) { return score.text() + " / " + most.text(); }

bool grades_speed(const Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  if (!assignment.spec)
    return contains(visit.term.book(assignment).setting("exports"), "leaderboard.html");
  return std::ranges::any_of(
      assignment.spec->keyless.chosen_parts(assignment.options.parts), [](const spec::Part* part) {
        return std::ranges::any_of(
            part->checks, [](const spec::Node& check) { return check["kind"].text() == "speed"; });
      });
}

}  // namespace warpmark::site
