#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/marking/work.hpp"
#include "service/site/running/editing.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/own_files.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

bool is_the_courses_own(const Visit& visit) {
  return is_within(fs::weakly_canonical(visit.assignment->spec->keyless.folder),
                   visit.term.folder());
}

void write_trial(Page& page, const Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  const term::Trial trial = term::trial_of(visit.term, assignment);
  if (!trial.is_under_way) {
    page.notice("All marks follow the spec as it stands.", "good");
    return;
  }
  page.card("What the change would do");
  if (trial.waiting > 0) {
    page.leaf("p", {{"data-reloads", ""}},
              fmt::format("{} still being marked under the new spec. Nothing changes for anyone "
                          "until you apply it.",
                          counted(trial.waiting, "hand-in is", "hand-ins are")));
  }
  page.paragraph(
      fmt::format("{} would move, and {} would stay. A change that moves none applies itself.",
                  counted(trial.moves, "mark"), trial.same));
  if (trial.moves > 0) {
    Pager pager(page, visit);
    page.table({"Student", "#Now", "#Then", "Because"});
    visit.database().run(
        "SELECT alias, hand_in, name, status, score, trial_mark, trial_causes FROM standings WHERE "
        "assignment = ? AND trial = 'moves'",
        {assignment.scope}, [&](const Row& row) {
          if (!pager.shows(row.text(1) + " " + row.text(2))) return;
          page.open("tr").open("td");
          page.link(visit.staff_path("/work/" + row.text(0)),
                    shown_name(visit, row.text(0), row.text(1), row.text(2)))
              .close();
          page.number(row.number_or_null(4) ? Credits{row.number(4)}.text() : row.text(3))
              .number(row.text(5))
              .cell(replace_all(row.text(6), "->", "→"))
              .close();
        });
    page.end_table();
    pager.finish();
  }
  if (trial.waiting == 0)
    page.action(visit.staff_path("/spec"), "Apply the change",
                {{"do", "apply"}, {"key", term::wanted_run(visit.term, assignment).key}},
                "primary");
  page.close();
}

void write_spec_files(Page& page, const Visit& visit) {
  const term::LoadedSpec& loaded = *visit.assignment->spec;
  page.card("Keys and cases");
  if (!is_the_courses_own(visit)) {
    page.paragraph(
        "This spec lies outside the course's folder. Mend it where it is, or work on a copy here.");
    page.action(visit.staff_path("/spec"), "Copy it into the course",
                {{"do", "copy"}, {"version", visit.course->version}})
        .close();
    return;
  }
  page.paragraph(fmt::format("You can also edit the files in {}. Either way, you see whose marks "
                             "would move before any does.",
                             fs::weakly_canonical(loaded.keyless.folder)
                                 .lexically_relative(visit.term.folder())
                                 .string()),
                 "faint");
  for (size_t i = 0; i < loaded.files.size(); ++i) {
    const std::string text = read_file(loaded.files[i]);
    const std::string name = loaded.files[i].filename();
    page.open("details").leaf("summary", {}, name);
    page.form(visit.staff_path("/spec"))
        .hidden("file", std::to_string(i))
        .hidden("seen", to_hex(sha256(text)));
    page.text_area("The text of " + name, "text", decode_text(text), 24, "code")
        .button("Save " + name, "primary", "save")
        .close()
        .close();
  }
  page.close();
}

Response copy_spec(Visit& visit) {
  const spec::Assignment& original = visit.assignment->spec->keyless;
  fs::path name = fs::path("specs") / visit.assignment->name;
  for (int n = 2; fs::exists(visit.term.folder() / name); ++n)
    name = fmt::format("specs/{}-{}", visit.assignment->name, n);
  const fs::path copy = visit.term.folder() / name;
  fs::create_directories(copy);
  close_to_others(copy);
  try {
    fs::copy(original.folder, copy, fs::copy_options::recursive);
    for (const auto& [kind, inside] : {std::pair("exercises", "handout"),
                                       {"student_template", "template"},
                                       {"reference", "reference"}}) {
      const std::optional<fs::path> folder = original.material_if_any(kind);
      if (folder && !fs::exists(copy / inside))
        fs::copy(*folder, copy / inside, fs::copy_options::recursive);
    }
    return edit_assignment(
        visit, visit.staff_path("/spec"),
        fmt::format("The spec is now the one in {}.", name.string()), [&](const spec::Node& node) {
          return with_text(node, "spec", name / fs::path(original.place.file()).filename());
        });
  } catch (...) {
    fs::remove_all(copy);
    throw;
  }
}

}  // namespace

Response spec_page(Visit& visit) {
  // A data set or a harness may have changed, which only reading it can tell.
  if (!term::trial_of(visit.term, *visit.assignment).is_under_way)
    visit.term.refresh(visit.assignment->name);
  const std::string name = visit.assignment->name;
  const std::string id = visit.person->id;
  visit.course = visit.term.course();
  visit.person = visit.course->person(id);
  visit.assignment = visit.course->assignment(name);
  if (!visit.person || !visit.assignment) throw not_found();
  Page page = Page::for_staff(visit, "/spec");
  write_trial(page, visit);
  write_spec_files(page, visit);
  page.card("After an upgrade")
      .paragraph(
          "Marks stay as they are when warpmark or a compiler changes. Mark the class again to see "
          "what would move.",
          "faint");
  page.action(visit.staff_path("/spec"), "Mark everything again", {{"do", "again"}});
  return page.reply();
}

Response change_spec(Visit& visit) {
  const std::string action = visit.form["do"];
  const std::string here = visit.staff_path("/spec");
  if (action == "copy") return copy_spec(visit);
  if (action == "again") {
    term::mark_all_again(visit.term, *visit.assignment);
    return visit.go_to(here);
  }
  if (action == "apply") {
    term::apply_trial(visit.term, visit.assignment->name, visit.field("key"));
    return visit.go_to(here, "The change is applied. Students see it when you publish.");
  }
  const std::vector<fs::path>& files = visit.assignment->spec->files;
  const auto index = static_cast<size_t>(number_in(visit.field("file")));
  if (index >= files.size() || !is_within(fs::weakly_canonical(files[index]), visit.term.folder()))
    throw not_found();
  if (to_hex(sha256(read_file(files[index]))) != visit.field("seen"))
    throw Refusal(409,
                  "The file was changed since this page was loaded, so nothing was saved. Copy "
                  "your text, and load the page again.");
  visit.term.replace(files[index], replace_all(visit.form["text"], "\r\n", "\n"));
  return visit.go_to(here, "Saved.");
}

}  // namespace warpmark::site
