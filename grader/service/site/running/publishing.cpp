#include "service/term/marks/publishing.hpp"

#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/running/deliveries.hpp"
#include "service/term/marks/deadlines.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

constexpr size_t kMostNamed = 50;

/// A published mark shows the key, so the instructor must know who could still use it.
void write_who_may_hand_in(Page& page, const Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  const gradebook::Policy& policy = *assignment.policy;
  page.card("Who may still hand in");
  if (!policy.due || *policy.due > term::now()) {
    page.notice(policy.due ? "Everyone, since the deadline has not passed."
                           : "Everyone, since there is no deadline.",
                "bad");
  } else {
    std::vector<std::string> on_time;
    size_t with_penalty = 0;
    for (const auto& [id, unit] : assignment.units) {
      const term::Outlook outlook = term::outlook_of(visit.term, *visit.course, assignment, unit);
      if (outlook.lateness.seconds == 0)
        on_time.push_back(fmt::format("{} ({})", unit.name,
                                      outlook.late_days > 0      ? "by late days"
                                      : outlook.due > policy.due ? "by an extension"
                                                                 : "by the grace period"));
      with_penalty += outlook.lateness.seconds > 0 && !outlook.lateness.past_cutoff ? 1 : 0;
    }
    if (on_time.empty()) page.paragraph("Nobody can still hand in on time.");
    if (!on_time.empty())
      page.notice(fmt::format("{} can still hand in on time:", on_time.size()), "open");
    page.open("ul");
    for (size_t i = 0; i < std::min(on_time.size(), kMostNamed); ++i)
      page.leaf("li", {}, on_time[i]);
    if (on_time.size() > kMostNamed)
      page.leaf("li", {}, fmt::format("and {} more", on_time.size() - kMostNamed));
    page.close();
    if (with_penalty > 0) page.paragraph(fmt::format("{} can still hand in late.", with_penalty));
  }
  page.paragraph(
          "A published mark shows the right values. Whatever is handed in after that goes to a "
          "marker first.",
          "faint")
      .close();
}

}  // namespace

Response publish_page(Visit& visit) {
  term::catch_up(visit.term);
  const Assignment& assignment = *visit.assignment;
  const term::Pending pending = term::pending_of(visit.term, assignment);
  gradebook::Gradebook book = visit.term.book(assignment);
  const bool is_out = term::published_at(visit.term, assignment) != 0;
  Page page = Page::for_staff(visit, "/publish");
  write_who_may_hand_in(page, visit);
  page.card(is_out ? "Publish changes" : "Publish the marks");
  if (is_out) {
    page.open("p", {{"class", "faint"}})
        .text(fmt::format("Last published by {}, ", book.setting("published_by")));
    page.time(number_in(book.setting("last_published"))).close();
  }
  if (term::trial_of(visit.term, assignment).is_under_way)
    page.notice("A change of the spec has not been applied. These are the marks from before it.",
                "open");
  page.open("dl", {{"class", "facts"}});
  for (const auto& [count, label] :
       {std::pair(pending.fresh, "would see their mark for the first time"),
        {pending.changed, "would see a changed mark or comment"},
        {pending.unchanged, "see their current mark already"},
        {pending.undecided, "have no final mark, and would see nothing new"},
        {pending.missing, "have handed nothing in"}})
    page.leaf("dt", {{"class", "number"}}, std::to_string(count)).leaf("dd", {}, label);
  page.close();
  if (is_out && pending.fresh + pending.changed == 0) {
    page.paragraph("There is nothing new to publish.");
  } else {
    page.action(visit.staff_path("/publish"),
                fmt::format("Publish to {}", counted(pending.fresh + pending.changed, "student")),
                {}, "primary");
  }
  page.close();
  for (const term::Platform& platform : visit.course->platforms) {
    write_deliveries(page.card("Sent to " + platform.name), visit, platform);
    page.close();
  }
  return page.reply();
}

Response publish_marks(Visit& visit) {
  const int64_t students = term::publish(visit.term, *visit.assignment, visit.person->id);
  return visit.go_to(visit.staff_path("/publish"),
                     fmt::format("Published to {}.", counted(students, "student")));
}

}  // namespace warpmark::site
