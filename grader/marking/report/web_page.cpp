#include "marking/report/web_page.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "marking/report/wording.hpp"
#include "support/text.hpp"

namespace warpmark::report {

using result::Finding;
using result::Status;

constexpr std::string_view kStyle =
#include "page_style.inc"
    ;

namespace {

void write_pictures(Markup& page, const std::vector<result::Picture>& pictures) {
  page.open("div", {{"class", "figures pixels"}});
  for (const result::Picture& picture : pictures) {
    page.open("figure").empty("img", {{"src", address_of(picture)}, {"alt", picture.file}});
    page.leaf("figcaption", {}, picture.file).close();
  }
  page.close();
}

}  // namespace

std::string address_of(const result::Picture& picture) {
  return fmt::format("data:{};base64,{}", picture.media_type, absl::Base64Escape(picture.bytes));
}

Markup begin_page(const std::string& title) {
  Markup page;
  page.trusted("<!DOCTYPE html>\n")
      .open("html", {{"lang", "en"}})
      .open("head")
      .empty("meta", {{"charset", "utf-8"}});
  page.empty("meta", {{"name", "generator"}, {"content", "warpmark"}});
  page.empty("meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
  page.empty("meta", {{"http-equiv", "Content-Security-Policy"},
                      {"content", "default-src 'none'; img-src data:; style-src 'unsafe-inline'"}});
  page.leaf("title", {}, title).open("style").trusted(kStyle).close().close();

  page.open("body");
  return page;
}

void write_finding(Markup& page, const Finding& finding, Status status) {
  page.open("article", {{"class", name_of(status)}}).open("h3").leaf("code", {}, finding.code);
  if (finding.credits > 0)
    page.leaf("span", {{"class", "score"}},
              status == Status::Failed ? fmt::format("−{:g}", finding.credits)
                                       : fmt::format("{:g} undecided", finding.credits));
  page.close().leaf("p", {}, finding.message);
  for (const auto& [place, source] : places_of(finding))
    page.open("pre").leaf("span", {{"class", "place"}}, place).text(source).close();
  page.open("dl");
  for (const auto& [name, text] : evidence_of(finding))
    page.leaf("dt", {}, name).leaf("dd", {}, text);
  for (const auto& [name, command] : commands_of(finding))
    page.leaf("dt", {}, name).open("dd").leaf("code", {}, command).close();
  page.close();
  if (finding.pictures.empty() && !finding.map.empty())
    page.leaf("pre", {{"class", "map"}}, join(finding.map, "\n"));
  if (!finding.pictures.empty()) write_pictures(page, finding.pictures);
  page.close();
}

void write_notes(Markup& page, const std::vector<Finding>& notes) {
  for (const Finding& note : notes)
    page.leaf("p", {{"class", "note"}},
              (note.file.empty() ? "" : place_of(note) + ": ") + note_text(note));
}

}  // namespace warpmark::report
