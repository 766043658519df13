#include <fcntl.h>

#include "course/grading/sheets.hpp"
#include "course/platforms/zip_writer.hpp"
#include "service/site/handlers.hpp"
#include "service/site/page.hpp"
#include "service/term/marks/publishing.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

struct Export {
  const char* file;
  const char* content;
};

constexpr std::array kExports{
    Export{"grades.csv", "Each mark with its parts and penalty. An undecided mark is empty."},
    Export{"review.csv", "The open decisions, as a sheet for warpmark override."},
    Export{"class.html", "The class on one page."},
    Export{"junit.xml", "The results for a CI system."},
    Export{"feedback.zip", "A page for each student."},
    Export{"results.zip", "Each result as JSON. These hold the secret seed."},
    Export{"similarity.zip", "The sources, laid out for JPlag, Dolos and MOSS."},
    Export{"leaderboard.html", "The ranking under pseudonyms."},
    Export{"canvas.csv", "The marks for Canvas's import."},
    Export{"moodle-worksheet.csv", "The marks for Moodle's grading worksheet."},
    Export{"moodle-feedback.zip", "The feedback pages for Moodle."}};

bool is_offered(const Visit& visit, const std::string& file) {
  if (file == "leaderboard.html") return grades_speed(visit);
  if (!file.starts_with("canvas") && !file.starts_with("moodle")) return true;
  return (file == "canvas.csv" && visit.course->has_canvas_ids) ||
         contains(visit.term.book(*visit.assignment).setting("exports"), file);
}

}  // namespace

Response exports_page(Visit& visit) {
  Page page = Page::for_staff(visit, "/exports");
  page.card("This assignment")
      .paragraph(
          "Each file is made when you ask for it, from the marks in force, whether or not they are "
          "published.",
          "faint");
  page.table({"File", "Holds"});
  for (const auto& [file, content] : kExports) {
    if (!is_offered(visit, file)) continue;
    page.open("tr").open("td");
    page.link(visit.staff_path("/exports/") + file, file).close();
    page.cell(content).close();
  }
  page.end_table().close();
  page.card("The course").link("/api/grades.csv", "Download the course's grades.csv", "button");
  return page.reply();
}

Response export_file(Visit& visit) {
  const fs::path file = visit.argument;
  if (std::ranges::none_of(kExports, [&](const Export& each) { return file == each.file; }))
    throw not_found();
  const std::string name = visit.assignment->name + "-" + file.string();
  if (file == "review.csv") {
    term::catch_up(visit.term);
    gradebook::Gradebook book = visit.term.book(*visit.assignment);
    return http::download(name, grading::to_csv(grading::review_queue(book)));
  }
  const fs::path folder = term::write_exports(visit.term, *visit.assignment);
  const ScratchDirectory scratch;
  const bool is_folder = is_one_of(file.string(), "feedback.zip|results.zip|similarity.zip");
  if (is_folder) {
    platforms::ZipWriter zip(scratch.path() / file);
    for (const fs::path& each : regular_files(folder / file.stem()))
      zip.add(file.stem() / each, read_file(folder / file.stem() / each));
    zip.finish();
  }
  Response response = http::download(name, "");
  response.file = std::make_shared<Descriptor>(
      open(((is_folder ? scratch.path() : folder) / file).c_str(), O_RDONLY | O_CLOEXEC));
  if (!response.file->is_open())
    throw Refusal(
        404, "There is nothing to put into this file yet. Ask again when some work has a mark.");
  return response;
}

}  // namespace warpmark::site
