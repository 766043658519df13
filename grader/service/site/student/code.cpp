#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/page.hpp"
#include "service/term/limits.hpp"
#include "service/term/queue.hpp"
#include "service/term/work/drafts.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

/// Only what a release tells goes to the browser: the arguments' names, and the visible cases.
json program_of(const spec::Part& part) {
  const spec::Program& program = *part.program;
  json cases = json::array();
  std::vector<std::string> examples;
  for (const spec::Case& each : program.cases) {
    if (each.is_hidden || each.is_only_for_checks || each.needs_memory > 0) continue;
    cases.push_back(each.name);
    if (each.is_plain()) examples.push_back(join(program.command_line(each.draw(0), each), " "));
  }
  // The shortest and the longest command lines are those of odd cases.
  std::ranges::stable_sort(examples, {}, &std::string::size);
  const std::string example = examples.empty() ? "" : examples[examples.size() / 2];
  return {{"part", part.id},
          {"title", part.title},
          {"files", program.plan.files},
          {"arguments", program.arguments},
          {"cases", cases},
          {"example", example}};
}

void write_tool(Page& page, const char* id, const char* label, const char* style = "") {
  page.leaf("button", {{"type", "button"}, {"id", id}, {"class", style}}, label);
}

void write_file_list(Page& page, const Visit& visit) {
  page.open("section", {{"class", "files"}, {"aria-label", "Files"}})
      .leaf("ul", {{"id", "file-list"}}, "");
  page.div("file-tools");
  for (const auto& [id, label] : {std::pair("new-file", "New"),
                                  {"rename-file", "Rename"},
                                  {"remove-file", "Remove"},
                                  {"show-history", "History"},
                                  {"add-files", "Add files"},
                                  {"add-folder", "Add a folder"}})
    write_tool(page, id, label, "quiet");
  page.link(fmt::format("/api/assignments/{}/work.zip", visit.assignment->name), "Download all",
            "button quiet download")
      .close();
  page.paragraph("You can drop files, a folder or a zip here.", "faint hint");
  page.empty("input", {{"type", "file"},
                       {"id", "file-picker"},
                       {"multiple", ""},
                       {"hidden", ""},
                       {"aria-label", "Files to add"}});
  page.empty("input", {{"type", "file"},
                       {"id", "folder-picker"},
                       {"webkitdirectory", ""},
                       {"hidden", ""},
                       {"aria-label", "Folder to add"}})
      .close();
}

void write_console(Page& page, bool has_programs, bool has_sweep) {
  page.open("section", {{"class", "console"}, {"aria-labelledby", "console-title"}})
      .leaf("h2", {{"id", "console-title"}, {"class", "unseen"}}, "Run and check")
      .open("form", {{"id", "run-form"}, {has_programs ? nullptr : "hidden", ""}});
  page.select("Program", "program", {})
      .select("Input", "case", {})
      .input("Arguments", "arguments")
      .close();
  page.div("actions");
  if (has_programs)
    page.leaf("button", {{"form", "run-form"}, {"id", "run"}, {"class", "primary"}}, "Run");
  write_tool(page, "check", "Check my work");
  if (has_sweep) write_tool(page, "sweep", "Sweep and plot");
  page.leaf("button", {{"type", "button"}, {"id", "cancel"}, {"hidden", ""}}, "Cancel").close();
  page.leaf("p", {{"id", "job-state"}, {"role", "status"}, {"class", "faint"}},
            has_programs ? "Run shows what your program does. Check tries it on the cases that you "
                           "can see. Neither hands anything in."
                         : "Check looks whether your answers are there and agree with each other. "
                           "It hands nothing in.");
  page.leaf("pre",
            {{"id", "output"},
             {"hidden", ""},
             {"tabindex", "0"},
             {"role", "log"},
             {"aria-live", "off"},
             {"aria-label", "The program's output"}},
            "");
  page.leaf("div", {{"id", "report"}, {"class", "report"}}, "").close();
}

}  // namespace

Response code_page(Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  json programs = json::array();
  bool has_sweep = false;
  for (const spec::Part* part : assignment.spec->keyless.chosen_parts(assignment.options.parts)) {
    if (part->program) programs.push_back(program_of(*part));
    has_sweep |= part->table && part->table->sweep;
  }
  const std::optional<term::Job> last =
      term::latest_job(visit.term, assignment.name, visit.person->id);
  const json settings{{"programs", programs},
                      {"lastJob", last ? last->id : 0},
                      {"mostBytes", term::kMostUploadBytes}};
  Page page = Page::for_student(visit, "/code", Page::Wide);
  page.open("div", {{"id", "workbench"}, {"data-settings", settings.dump()}});
  write_file_list(page, visit);
  page.open("section", {{"class", "editing"}, {"aria-label", "Editor"}})
      .leaf("div", {{"id", "conflicts"}}, "")
      .leaf("div", {{"id", "editor"}}, "");
  page.paragraph("Ctrl+Enter runs. Press Esc and then Tab to leave the editor.", "faint hint")
      .close();
  write_console(page, !programs.empty(), has_sweep);
  return page.reply();
}

}  // namespace warpmark::site
