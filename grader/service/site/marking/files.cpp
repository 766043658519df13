#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/marking/work.hpp"
#include "submission/submission.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

constexpr size_t kMostShownBytes = 128 << 10;
constexpr size_t kMostTabs = 40;

std::optional<submission::Submission> files_of(const gradebook::Entry& entry) {
  return fs::is_directory(entry.folder) ? std::optional(submission::open_folder(entry.folder))
                                        : std::nullopt;
}

std::multimap<int, const result::Finding*> findings_on(const std::string& file,
                                                       const result::Result& result) {
  std::multimap<int, const result::Finding*> found;
  for (const result::Part& part : result.parts) {
    for (const auto* list : {&part.findings, &part.reviews}) {
      for (const result::Finding& finding : *list) {
        if (finding.file == file) found.emplace(finding.line, &finding);
        if (finding.other_file == file && finding.other_line != finding.line)
          found.emplace(finding.other_line, &finding);
      }
    }
  }
  return found;
}

void write_source(Page& page, const term::Marked& marked, const std::string& file,
                  const std::string& text, const std::string& action, const http::Fields& fields) {
  const auto findings = findings_on(file, marked.standing.result);
  const std::vector<gradebook::Comment> comments = marked.course.book().comments_on(marked.entry());
  page.open("div", {{"class", "source"},
                    {"data-file", file},
                    {"tabindex", "0"},
                    {"role", "region"},
                    {"aria-label", file}});
  int number = 0;
  for (const std::string& line :
       split(text.ends_with('\n') ? text.substr(0, text.size() - 1) : text, '\n')) {
    ++number;
    page.open("div", {{"class", findings.contains(number) ? "line found" : "line"},
                      {"data-line", std::to_string(number)}})
        .leaf("code", {}, line)
        .close();
    for (auto [each, last] = findings.equal_range(number); each != last; ++each)
      page.paragraph(each->second->code + ": " + each->second->message, "remark");
    for (const gradebook::Comment& comment : comments) {
      if (comment.file != file || comment.line != number) continue;
      http::Fields removal = fields;
      removal.emplace("remove", std::to_string(comment.id));
      page.div("remark comment").leaf("span", {}, comment.who + ": " + comment.text);
      page.action(action, "Remove", removal, "quiet").close();
    }
  }
  page.close();
  page.form(action, "row line-comment");
  for (const auto& [name, value] : fields) page.hidden(name.c_str(), value);
  page.input("Line", "line", "", "", "number")
      .input("Comment for the student", "text")
      .button("Add the comment")
      .close();
}

}  // namespace

void write_files(Page& page, const Visit& visit, const term::Marked& marked,
                 const std::string& alias, const std::string& part, std::string chosen,
                 const std::string& here) {
  const std::optional<submission::Submission> work = files_of(marked.entry());
  page.card("Files");
  if (!work) {
    page.paragraph("The files are not unpacked yet, or have been moved.").close();
    return;
  }
  if (!visit.query("file").empty()) chosen = visit.query("file");
  page.open("nav", {{"class", "chips"}, {"aria-label", "Files"}});
  for (size_t i = 0; i < std::min(work->files.size(), kMostTabs); ++i) {
    const std::string name = work->files[i];
    page.leaf("a",
              {{"href", http::with_query(here, {{"file", name}})},
               {name == chosen ? "aria-current" : nullptr, "true"}},
              name);
  }
  page.close();
  if (std::ranges::count(work->files, fs::path(chosen)) > 0) {
    const std::string base = visit.staff_path("/work/" + alias);
    const std::string address = http::with_query(base + "/file", {{"path", chosen}});
    const bool is_pdf = lower(chosen).ends_with(".pdf");
    const std::string bytes =
        is_pdf || is_picture(chosen) ? "" : read_file(work->root / chosen, kMostShownBytes);
    const std::string text = decode_text(bytes);
    if (is_picture(chosen))
      page.empty("img", {{"src", address}, {"alt", chosen}, {"class", "handed-in"}});
    if (is_pdf) page.leaf("div", {{"data-pdf", address}}, "");
    if (!bytes.empty() && !contains(text, std::string(1, '\0'))) {
      write_source(page, marked, chosen, text, base + "/comments",
                   {{"file", chosen},
                    {"part", part},
                    {"version", grading::version_of(marked.entry())},
                    {"back", http::with_query(here, {{"file", chosen}})}});
    }
    page.open("p");
    page.link(address, bytes.size() == kMostShownBytes ? "Download the whole of " + chosen
                                                       : "Download " + chosen)
        .close();
  }
  page.close();
}

Response work_file(Visit& visit) {
  const std::optional<gradebook::Entry> entry =
      visit.term.book(*visit.assignment).entry(unit_behind(visit, visit.argument));
  const std::optional<submission::Submission> work = entry ? files_of(*entry) : std::nullopt;
  const std::string path = visit.query("path");
  if (!work || std::ranges::count(work->files, fs::path(path)) == 0) throw not_found();
  return untrusted_file(path, work->read(path));
}

Response change_comments(Visit& visit) {
  term::Marked marked(visit.term, *visit.assignment, unit_behind(visit, visit.argument));
  if (visit.field("version") != grading::version_of(marked.entry()))
    throw Refusal(409, "The student has handed in again. Load the page again.");
  const int64_t line = number_in(visit.field("line"));
  if (const int64_t id = number_in(visit.field("remove"))) {
    marked.book.remove_comment(marked.entry(), id, visit.person->id);
  } else if (line < 1 || line > static_cast<int64_t>(kMostShownBytes) ||
             visit.field("text").empty()) {
    throw Refusal(400, "A comment needs a line and a text. Click a line's number, and write it.");
  } else {
    marked.book.add(marked.entry(),
                    {0, visit.field("part"), visit.field("file"), static_cast<int>(line),
                     printable(visit.field("text")), visit.person->id});
  }
  const std::string back = visit.field("back");
  return visit.go_to(
      back.starts_with(visit.staff_path("/")) && !contains(back, "\n") ? back : visit.staff_path());
}

}  // namespace warpmark::site
