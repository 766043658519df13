#include "cli/service_commands.hpp"

#include <fmt/format.h>

#include <iostream>

#include "service/term/term.hpp"
#include "service/term/tokens.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

/// A folder of `grade` has no list of staff, so any name will do there.
void expect_people(const term::Course& course, const std::vector<std::string>& ids) {
  if (course.is_graded_folder && ids.empty())
    throw UsageError("a folder of `grade` has no roster of staff. Name each marker.");
  for (const std::string& id : ids) {
    if (course.person(id) || (course.is_graded_folder && !id.empty() && printable(id) == id))
      continue;
    throw UsageError(
        fmt::format("'{}' is nobody in this course. Use an id from the roster or from `staff`.",
                    printable(id)));
  }
}

}  // namespace

ExitStatus invite(const ServiceArguments& own) {
  term::Store store(own.server.folder);
  const term::Course course = term::read_course(store);
  expect_people(course, own.people);
  if (own.withdraws) {
    if (own.people.empty()) throw UsageError("name the people whose access is to end.");
    for (const std::string& id : own.people) term::revoke_tokens_of(store, id);
    return kClean;
  }
  std::vector<std::string> people = own.people;
  for (const auto& [id, person] : course.people) {
    if (own.people.empty() && !person.is_dropped) people.push_back(id);
  }
  std::cout << term::invite(store, course, people, !own.people.empty());
  return kClean;
}

ExitStatus token(const ServiceArguments& own) {
  term::Store store(own.server.folder);
  expect_people(term::read_course(store), own.people);
  std::cout << term::issue_token(store, term::TokenKind::Api, own.people.front()) << '\n';
  return kClean;
}

ExitStatus backup(const ServiceArguments& own) {
  term::Store store(own.server.folder);
  term::back_up(store, own.out);
  std::cout << fmt::format("wrote {}. To restore the course, serve a copy of that folder.\n",
                           own.out);
  return kClean;
}

}  // namespace warpmark::cli
