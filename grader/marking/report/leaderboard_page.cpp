#include <fmt/format.h>

#include <algorithm>

#include "marking/report/class_pages.hpp"
#include "marking/report/web_page.hpp"
#include "models/quantity.hpp"

namespace warpmark::report {
namespace {

struct Contestant {
  const std::string* pseudonym = nullptr;
  const result::Figure* figure = nullptr;
};

/// Ratios are ranked, since variants and cards may differ between students. Ties are ordered by
/// pseudonym, because the order of the ids would tell who is who.
void write_ranking(Markup& page, std::vector<Contestant> contestants) {
  std::ranges::sort(contestants, {}, [](const Contestant& each) {
    return std::pair(each.figure->ratio, *each.pseudonym);
  });
  page.open("div", {{"class", "wide class"}}).open("table").open("thead").open("tr");
  page.leaf("th", {}, "Rank").leaf("th", {}, "Pseudonym");
  page.leaf("th", {{"class", "number"}}, "Time")
      .leaf("th", {{"class", "number"}}, "Ratio to the reference");
  page.leaf("th", {}, "Source").close().close();
  size_t rank = 1;
  for (size_t i = 0; i < contestants.size(); ++i) {
    const result::Figure& figure = *contestants[i].figure;
    if (figure.ratio > contestants[rank - 1].figure->ratio) rank = i + 1;
    page.open("tr").leaf("td", {}, std::to_string(rank)).leaf("td", {}, *contestants[i].pseudonym);
    page.leaf("td", {{"class", "number"}}, models::to_string({figure.seconds, models::kTime}, 3));
    page.leaf("td", {{"class", "number"}}, models::format_number(figure.ratio, 3));
    page.leaf("td", {},
              fmt::format("{} the {}", figure.is_measured ? "measured on" : "modelled for",
                          figure.device));
    page.close();
  }
  page.close().close();
}

}  // namespace

bool write_leaderboards(Markup& page, const result::ClassResult& marks) {
  std::vector<std::pair<std::string, std::vector<Contestant>>> boards;
  for (const result::ClassResult::PartHeading& part : marks.parts) {
    std::map<std::string, std::vector<Contestant>> by_figure;
    for (const result::Student& student : marks.students) {
      for (const auto& [id, figure] : student.figures) {
        if (id == part.id) by_figure[figure.id].push_back({&student.pseudonym, &figure});
      }
    }
    for (auto& [id, contestants] : by_figure)
      boards.emplace_back(fmt::format("Part {}, {}", part.id, id), std::move(contestants));
  }
  for (auto& [title, contestants] : boards) {
    page.leaf("h2", {}, title);
    write_ranking(page, std::move(contestants));
  }
  return !boards.empty();
}

std::string leaderboard_page(const result::ClassResult& marks) {
  Markup page = begin_page(marks.assignment + ": leaderboard");
  page.leaf("h1", {}, marks.title + ": leaderboard");
  page.leaf("p", {{"class", "note"}},
            "Only right programs are ranked. Your pseudonym is on your feedback page.");
  return write_leaderboards(page, marks) ? page.finish() : "";
}

}  // namespace warpmark::report
