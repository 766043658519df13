#include <fmt/format.h>

#include "service/identity/lti.hpp"
#include "service/identity/services.hpp"
#include "service/site/handlers.hpp"
#include "service/site/running/deliveries.hpp"
#include "service/term/tokens.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::site {

void write_deliveries(Page& page, const Visit& visit, const term::Platform& platform) {
  const std::string scope = visit.assignment ? visit.assignment->scope : "";
  const term::Database::Values key{platform.name, scope};
  const std::string rows =
      " FROM deliveries JOIN members USING (assignment, student) WHERE platform = ?1 AND ?2 IN "
      "('', assignment)";
  int64_t failed = 0;
  visit.database().run(
      "SELECT sum(is_sent), sum(NOT is_sent AND tries = 0), sum(NOT is_sent AND tries > 0)" + rows,
      key, [&](const Row& row) {
        failed = row.number(2);
        page.paragraph(fmt::format("{} sent, {} waiting, {} failed so far.",
                                   counted(row.number(0), "mark"), row.number(1), failed));
      });
  if (failed == 0) return;
  page.table({"Assignment", "Students", "Why it failed"});
  visit.database().run("SELECT assignment, group_concat(student, char(10)), error" + rows +
                           " AND NOT is_sent AND tries > 0 GROUP BY assignment, error LIMIT 50",
                       key, [&](const Row& row) {
                         page.open("tr");
                         page.cell(row.text(0))
                             .cell(submission::some_of(split(row.text(1), '\n')))
                             .cell(row.text(2))
                             .close();
                       });
  page.end_table().paragraph("These are tried again by themselves, at least once an hour.",
                             "faint");
  page.action("/course/platforms", "Try again now", {{"do", "send"}});
}

Response platforms_page(Visit& visit) {
  const std::string base = term::base_url(visit.term, *visit.course);
  Page page(visit, "Platforms");
  page.leaf("h1", {}, "Platforms");
  if (visit.course->platforms.empty())
    page.paragraph(
        "No platform is connected. Register the addresses below in Moodle or Canvas, and add what "
        "it gives you under platforms in course.yaml.");
  for (const term::Platform& platform : visit.course->platforms) {
    page.card(platform.name).paragraph(platform.issuer, "faint");
    if (platform.context.empty())
      page.notice(
          "Open the tool from your course there once. The page that you get says what to add to "
          "course.yaml.",
          "open");
    write_deliveries(page, visit, platform);
    page.action("/course/platforms", "Load the roster from there",
                {{"do", "members"}, {"platform", platform.name}});
    page.action("/course/platforms", "Send all published marks again",
                {{"do", "send-all"}, {"platform", platform.name}})
        .close();
  }
  page.card("What to enter on the platform").open("dl", {{"class", "facts"}});
  for (const auto& [label, path] : {std::pair("Tool URL", identity::kLaunchPath),
                                    {"Log-in URL", "/lti/login"},
                                    {"Deep linking URL", identity::kChoosePath},
                                    {"Key set URL", "/lti/keys"},
                                    {"OpenID Connect redirect", identity::kOpenIdCallback}})
    page.leaf("dt", {}, label).open("dd").leaf("code", {}, base + path).close();
  page.close();
  page.paragraph("Both the tool URL and the deep linking URL are redirect URIs.", "faint");
  page.open("details").leaf("summary", {},
                            "The public key, for a platform that cannot fetch the key set");
  page.leaf("pre", {{"id", "public-key"}},
            identity::public_pem_of(identity::signing_key(visit.term)));
  return page.reply();
}

Response call_platform(Visit& visit) {
  if (visit.form["do"] == "send") {
    identity::send_again_now(visit.term);
    return visit.go_to("/course/platforms", "The marks are being sent again.");
  }
  const auto platform =
      std::ranges::find(visit.course->platforms, visit.field("platform"), &term::Platform::name);
  if (platform == visit.course->platforms.end()) throw not_found();
  if (visit.form["do"] == "send-all") {
    identity::send_all_again(visit.term, *platform);
    return visit.go_to("/course/platforms", "The marks are being sent again.");
  }
  const identity::RosterNews news =
      identity::load_members(visit.term, *platform, identity::Newcomers::Added);
  std::string message =
      fmt::format("The platform has {}, of whom {} new here.", counted(news.members, "member"),
                  counted(news.added, "is", "are"));
  if (!news.refused.empty())
    message += fmt::format(" Left out: {}.", submission::some_of(news.refused));
  if (!news.gone.empty())
    message +=
        fmt::format(" No longer there, and not dropped here: {}.", submission::some_of(news.gone));
  return visit.go_to("/course/platforms", message);
}

}  // namespace warpmark::site
