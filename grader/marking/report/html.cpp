#include "marking/report/html.hpp"

#include <fmt/format.h>

#include "marking/report/svg.hpp"
#include "marking/report/web_page.hpp"
#include "marking/report/wording.hpp"

namespace warpmark::report {
namespace {

using result::Finding;
using result::Status;

/// An undecided mark must never read as 0.
template <class Marked>
std::string mark_text(const Marked& marked, double max_score) {
  if (marked.status() >= Status::Review && marked.score() == 0) return name_of(marked.status());
  return score_text(marked.score(), max_score, marked.pending());
}

void write_items(Markup& page, const std::vector<result::Item>& items, bool is_self_check) {
  if (items.empty()) return;
  page.open("table")
      .open("tr")
      .leaf("th", {}, "Item")
      .leaf("th", {}, "Result")
      .leaf("th", {{"class", "score"}}, is_self_check ? "" : "Credits")
      .close();
  std::string last_why;
  for (const result::Item& item : items) {
    page.open("tr", {{"class", name_of(item.status)}})
        .leaf("td", {}, item.id)
        .open("td")
        .text(item.remark);
    if (!item.why.empty() && item.why != last_why) page.leaf("blockquote", {}, item.why);
    last_why = item.why;
    page.close()
        .leaf("td", {{"class", "score"}},
              is_self_check                   ? ""
              : item.status >= Status::Review ? name_of(item.status)
                                              : score_text(item.score, item.max_score, 0))
        .close();
  }
  page.close();
}

/// In an <img>, a student's SVG cannot run scripts. A PDF is a download for the same reason.
void write_picture(Markup& page, const result::Picture& picture) {
  const std::string address = address_of(picture);
  page.open("figure");
  if (picture.media_type.starts_with("image/")) {
    page.empty("img", {{"src", address}, {"alt", picture.file}});
  } else {
    page.leaf("a", {{"href", address}, {"download", "plot.pdf"}}, "Open the PDF");
  }
  page.leaf("figcaption", {}, fmt::format("{}, as handed in", picture.file)).close();
}

}  // namespace

void write_part(Markup& page, const result::Part& part, bool is_self_check) {
  page.open("section", {{"id", "part-" + part.id}});
  page.open("h2", {{"class", name_of(part.status())}})
      .text(fmt::format("Part {}: {}", part.id, part.title));
  page.leaf("span", {{"class", "score"}},
            is_self_check ? self_check_text({part}) : mark_text(part, part.max_score))
      .close();
  write_items(page, part.items, is_self_check);
  for (const Finding& finding : part.findings) write_finding(page, finding, Status::Failed);
  for (const Finding& finding : part.reviews) write_finding(page, finding, Status::Review);
  for (const Finding& finding : part.not_run) write_finding(page, finding, Status::NotRun);
  write_notes(page, part.notes);
  page.open("div", {{"class", "figures"}});
  if (!part.timeline.spans.empty()) {
    page.open("figure").trusted(to_svg(part.timeline));
    page.leaf("figcaption", {},
              "A timer should span its own work and nothing else; one that does not is red.")
        .close();
  }
  for (const result::Chart& chart : part.charts) {
    page.open("figure")
        .trusted(to_svg(chart))
        .leaf("figcaption", {}, "Your data, redrawn over the machine's limits")
        .close();
  }
  for (const result::Picture& picture : part.pictures) write_picture(page, picture);
  page.close().close();
}

void write_parts(Markup& page, const std::vector<result::Part>& parts) {
  page.open("nav", {{"aria-label", "Parts"}});
  for (const result::Part& part : parts) {
    page.open("a", {{"href", "#part-" + part.id}, {"class", name_of(part.status())}})
        .text("Part " + part.id);
    page.leaf("span", {{"class", "score"}},
              part.status() >= Status::Review ? name_of(part.status())
                                              : score_text(part.score(), part.max_score, 0))
        .close();
  }
  page.close();
  for (const result::Part& part : parts) write_part(page, part);
}

std::string to_html(const result::Result& result) {
  const std::string total =
      result.is_self_check ? self_check_text(result.parts) : mark_text(result, result.max_score());
  Markup page = begin_page(fmt::format("{}: {}", result.assignment, total));
  page.open("h1", {{"class", name_of(result.status())}})
      .text(result.title)
      .leaf("span", {{"class", "score"}}, total)
      .close();
  page.leaf("p", {{"class", "note"}},
            fmt::format("{} · {}{}", result.assignment, result.submission,
                        result.quick ? " · quick check" : ""));
  if (result.is_self_check) {
    page.leaf("p", {}, kNoMark);
    for (const result::Part& part : result.parts) write_part(page, part, true);
  } else {
    write_parts(page, result.parts);
  }
  return page.finish();
}

}  // namespace warpmark::report
