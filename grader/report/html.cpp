#include "report/html.hpp"

#include <fmt/format.h>

#include "report/svg.hpp"
#include "report/web_page.hpp"
#include "report/wording.hpp"

namespace warpmark::report {
namespace {

using result::Finding;
using result::Status;

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i)
      bits |= uint32_t{static_cast<unsigned char>(group[i])} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i)
      text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

void write_items(Markup& page, const std::vector<result::Item>& items) {
  if (items.empty()) return;
  page.open("table")
      .open("tr")
      .leaf("th", {}, "Item")
      .leaf("th", {}, "Understood as")
      .leaf("th", {{"class", "score"}}, "Credits")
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
              item.status == Status::Review ? "review" : score_text(item.score, item.max_score, 0))
        .close();
  }
  page.close();
}

/// As an image, a student's SVG can run no script. A PDF is offered as a file for the same reason.
void write_picture(Markup& page, const result::Picture& picture) {
  const std::string address =
      fmt::format("data:{};base64,{}", picture.media_type, base64(picture.bytes));
  page.open("figure");
  if (picture.media_type.starts_with("image/")) {
    page.empty("img", {{"src", address}, {"alt", picture.file}});
  } else {
    page.leaf("a", {{"href", address}, {"download", "plot.pdf"}}, "Open the PDF");
  }
  page.leaf("figcaption", {}, fmt::format("{}, as handed in", picture.file)).close();
}

void write_part(Markup& page, const result::Part& part) {
  page.open("section", {{"id", "part-" + part.id}});
  page.open("h2", {{"class", name_of(part.status())}})
      .text(fmt::format("Part {}: {}", part.id, part.title));
  page.leaf("span", {{"class", "score"}}, score_text(part.score(), part.max_score, part.pending()))
      .close();
  write_items(page, part.items);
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

}  // namespace

std::string to_html(const result::Result& result) {
  const std::string total = score_text(result.score(), result.max_score(), result.pending());
  Markup page = begin_page(fmt::format("{}: {}", result.assignment, total));
  page.open("h1", {{"class", name_of(result.status())}})
      .text(result.title)
      .leaf("span", {{"class", "score"}}, total)
      .close();
  page.leaf("p", {{"class", "note"}},
            fmt::format("{} · {}{}", result.assignment, result.submission,
                        result.quick ? " · quick check" : ""));
  page.open("nav");
  for (const result::Part& part : result.parts) {
    page.open("a", {{"href", "#part-" + part.id}, {"class", name_of(part.status())}})
        .text("Part " + part.id);
    page.leaf("span", {{"class", "score"}},
              part.pending() > 0 ? name_of(part.status())
                                 : score_text(part.score(), part.max_score, 0))
        .close();
  }
  page.close();
  for (const result::Part& part : result.parts) write_part(page, part);
  return page.finish();
}

}  // namespace warpmark::report
