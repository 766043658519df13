#include <fmt/format.h>

#include <algorithm>

#include "marking/report/html.hpp"
#include "marking/report/profile_pictures.hpp"
#include "marking/report/svg.hpp"
#include "marking/report/web_page.hpp"
#include "marking/report/wording.hpp"
#include "support/text.hpp"

namespace warpmark::report {
namespace {

constexpr size_t kMostKernelsOnAPage = 24;
constexpr size_t kMostPictures = 3;

void cell(Markup& page, bool applies, bool wasteful, const std::string& text) {
  page.leaf("td", {{"class", wasteful ? "wasteful" : ""}}, applies ? text : "");
}

void write_lines(Markup& page, const result::RunResult& result, const trace::Profile& profile) {
  page.open("div", {{"class", "lines"}, {"tabindex", "0"}})
      .open("table")
      .open("tr")
      .leaf("th", {}, "Line");
  page.leaf("th", {{"class", "source"}}, "Source");
  for (const char* heading : {"Warp instructions", "Active threads", "Divergent branches",
                              "Sectors / ideal", "Bank conflicts"})
    page.leaf("th", {}, heading);
  page.close();
  for (const trace::LineProfile& line : profile.lines) {
    const trace::Counters& counters = line.counters;
    page.open("tr").leaf("td", {}, place_of(line.where));
    page.open("td", {{"class", "source"}}).leaf("code", {}, result.sources.at(line.where)).close();
    cell(page, true, false, std::to_string(counters.instructions));
    cell(page, true, false,
         fmt::format("{:.3g}", static_cast<double>(counters.thread_instructions) /
                                   static_cast<double>(counters.instructions)));
    cell(page, counters.branches > 0, diverges(counters),
         fmt::format("{} of {}", counters.divergent_branches, counters.branches));
    cell(page, counters.sectors() > 0, wastes_sectors(counters),
         fmt::format("{} / {}", counters.sectors(), counters.ideal_sectors()));
    cell(page, counters.shared_requests > 0, has_conflicts(counters),
         std::to_string(counters.bank_conflicts));
    page.close();
  }
  page.close().close();
}

std::vector<const trace::LineProfile*> lines_to_draw(const trace::Profile& profile) {
  std::vector<const trace::LineProfile*> lines = wasteful_lines(profile, kMostPictures);
  std::erase_if(lines,
                [](const trace::LineProfile* line) { return line->example.offsets.empty(); });
  const auto busiest =
      std::ranges::max_element(profile.lines, {}, [](const trace::LineProfile& line) {
        return line.example.offsets.empty()
                   ? 0
                   : line.counters.sectors() + line.counters.shared_requests;
      });
  if (lines.empty() && busiest != profile.lines.end() && !busiest->example.offsets.empty())
    lines.push_back(&*busiest);
  return lines;
}

void write_kernel(Markup& page, const result::RunResult& result, const KernelSummary& kernel) {
  const trace::Profile& profile = *kernel.profile;
  page.open("section").open("h2").text(launch_text(*kernel.longest));
  page.leaf("span", {{"class", "note"}}, times_text(kernel)).close();
  if (profile.is_routine) {
    page.leaf("p", {}, routine_text(profile)).close();
    return;
  }
  if (profile.counters.instructions == 0) {
    page.leaf("p", {},
              result.card.empty() ? "It did not run to its end, so it has no profile."
                                  : "It was not simulated to its end, so it has no profile.")
        .close();
    return;
  }
  page.leaf("p", {}, diagnosis_text(result, profile));
  for (const trace::LineProfile* line : wasteful_lines(profile, kMostPictures))
    page.leaf("p", {},
              fmt::format("{}: {}", place_of(line->where), join(remarks_on(line->counters), " ")));
  if (!profile.lines.empty()) write_lines(page, result, profile);
  page.open("div", {{"class", "figures"}}).open("figure").trusted(draw_bounds(profile)).close();
  for (const trace::LineProfile* line : lines_to_draw(profile))
    page.open("figure").trusted(draw_access(*line)).close();
  page.close().close();
}

}  // namespace

void write_run(Markup& page, const result::RunResult& result) {
  page.leaf("p", {{"class", "note"}}, origin_text(result));
  for (const result::Finding& finding : result.findings)
    write_finding(page, finding, result::Status::Failed);
  for (const result::Finding& finding : result.not_run)
    write_finding(page, finding, result::Status::NotRun);
  write_notes(page, result.notes);
  if (!result.ranges.empty()) {
    page.open("figure").trusted(to_svg(result.timeline)).close().open("ul");
    for (const result::NamedRange& range : result.ranges)
      page.leaf("li", {}, range.name + ": " + range_text(range));
    page.close();
  }
  const std::vector<KernelSummary> kernels = summarize_kernels(result, kMostKernelsOnAPage);
  if (const std::string roofline = draw_roofline(result.roof, kernels); !roofline.empty())
    page.open("figure", {{"class", "roofline"}}).trusted(roofline).close();
  for (const KernelSummary& kernel : kernels) write_kernel(page, result, kernel);
}

std::string to_html(const result::RunResult& result) {
  Markup page = begin_page(fmt::format("{}: {}", result.program, verdict_text(result)));
  page.open("h1", {{"class", name_of(result.status())}}).text(result.program);
  page.leaf("span", {{"class", "score"}}, verdict_text(result)).close();
  write_run(page, result);
  return page.finish();
}

}  // namespace warpmark::report
