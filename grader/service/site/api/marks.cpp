#include "service/identity/jwt.hpp"
#include "service/site/handlers.hpp"
#include "service/term/marks/decisions.hpp"
#include "service/term/marks/publishing.hpp"
#include "service/term/marks/totals.hpp"
#include "service/term/work/attempts.hpp"

namespace warpmark::site {

Response list_reviews(Visit& visit) {
  term::catch_up(visit.term);
  json open = json::array();
  visit.database().run(
      "SELECT hand_in, question, likeness, is_regrade FROM matters WHERE assignment = ?",
      {visit.assignment->scope}, [&](const Row& row) {
        open.push_back({{"student", row.text(0)},
                        {"question", row.text(1)},
                        {"group", row.text(2)},
                        {"regrade", row.number(3) != 0}});
      });
  return json_reply(open);
}

Response post_decision(Visit& visit) {
  using identity::text_in;
  const json body = visit.json_body();
  const json& replaces = identity::member_of(body, "replaces");
  if (text_in(body, "student").empty() || text_in(body, "question").empty() ||
      text_in(body, "credits").empty() || !(replaces.is_null() || replaces.is_number_integer()))
    throw Refusal(400,
                  "A decision has `student`, `question`, `credits` and `why`, and `replaces` is a "
                  "serial or null.");
  const grading::Decision decision{term::unit_id_for(*visit.assignment, text_in(body, "student")),
                                   text_in(body, "question"), text_in(body, "credits"),
                                   text_in(body, "why")};
  const auto serial = replaces.is_null() ? std::nullopt : std::optional(replaces.get<int64_t>());
  return json_reply(
      {{"serial", term::decide(visit.term, *visit.assignment, decision, serial, visit.person->id)}},
      201);
}

Response post_publish(Visit& visit) {
  const int64_t students = term::publish(visit.term, *visit.assignment, visit.person->id);
  return json_reply({{"published", students},
                     {"undecided", term::pending_of(visit.term, *visit.assignment).undecided}});
}

Response get_grades(Visit& visit) {
  Response response = http::download("grades.csv", term::grades_csv(visit.term));
  response.type = "text/csv; charset=utf-8";
  return response;
}

}  // namespace warpmark::site
