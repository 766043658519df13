#include "service/site/student/handout.hpp"

#include <algorithm>
#include "service/site/handlers.hpp"
#include "service/term/work/drafts.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

term::Files handout_of(const Visit& visit) {
  return term::material_for(visit.term, *visit.assignment, *visit.person, "exercises");
}

}  // namespace

void write_handout(Page& page, const Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  const std::string base = visit.student_path("/handout/");
  page.open("article", {{"class", "prose"}, {"aria-label", "Handout"}, {"tabindex", "0"}});
  if (assignment.spec->heading.parts.size() < assignment.spec->keyless.parts.size()) {
    std::vector<std::string> ids;
    for (const auto& part : assignment.spec->heading.parts) ids.push_back(part.id);
    page.notice(
        (ids.size() == 1 ? "This assignment has only part " : "This assignment has only parts ") +
            join(ids, ", ") + " of the handout.",
        "open");
  }
  const term::Files files = handout_of(visit);
  const auto names_commands = [](const auto& file) {
    return file.first.ends_with(".md") && contains(file.second, "warpmark ");
  };
  if (std::ranges::any_of(files, names_commands))
    page.paragraph(
        "You need no terminal here. The tab Code has the template, and buttons to run and check "
        "it.");
  if (files.empty()) page.paragraph("This assignment has no handout here.");
  for (const auto& [name, content] : files) {
    if (name.ends_with(".md")) page.trusted(html_of_markdown(content, base));
  }
  for (const auto& [name, content] : files) {
    if (name.ends_with(".md") || is_picture(name)) continue;
    page.open("p");
    page.link(base + http::escaped(name), name).close();
  }
  page.close();
}

Response handout_page(Visit& visit) {
  Page page = Page::for_student(visit, "");
  write_handout(page, visit);
  return page.reply();
}

Response handout_file(Visit& visit) {
  term::Files files = handout_of(visit);
  if (!files.contains(visit.argument)) throw not_found();
  return untrusted_file(visit.argument, std::move(files.at(visit.argument)));
}

}  // namespace warpmark::site
