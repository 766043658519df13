#include "service/identity/accounts.hpp"

#include "course/intake/worksheet.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

/// A platform's export numbers people in its own way, and such a number may be another's login.
std::vector<std::string> handles_of(const term::Course& course, const term::Person& person) {
  std::vector<std::string> handles = person.handles;
  if (handles.empty()) return handles;
  const auto is_under = [&](const char* key) {
    const spec::Node* listed = course.root.find(key);
    return listed && listed->is_map() && listed->find(person.id);
  };
  if (handles.front() != person.id && intake::is_participant(handles.front())) {
    std::erase(handles, person.id);
  } else if (course.has_canvas_ids &&
             (handles.size() > 1 || !(is_under("students") || is_under("staff")))) {
    handles.erase(handles.begin());
  }
  return handles;
}

std::string tied_id(term::Store& store, const std::string& issuer, const std::string& subject) {
  return store.database().text("SELECT person FROM identities WHERE issuer = ? AND subject = ?",
                               {issuer, subject});
}

}  // namespace

const term::Person* person_of_account(term::Store& store, const term::Course& course,
                                      const std::string& issuer, const std::string& subject) {
  return course.person(tied_id(store, issuer, subject));
}

std::string subject_of(term::Store& store, const std::string& issuer, const std::string& person) {
  return store.database().text("SELECT subject FROM identities WHERE issuer = ? AND person = ?",
                               {issuer, person});
}

bool tie_account(term::Store& store, const std::string& issuer, const std::string& subject,
                 const std::string& person) {
  store.database().run("INSERT OR IGNORE INTO identities VALUES (?, ?, ?)",
                       {issuer, subject, person});
  store.database().run(
      "UPDATE OR IGNORE identities SET person = ? WHERE issuer = ? AND subject = ?",
      {person, issuer, subject});
  return tied_id(store, issuer, subject) == person;
}

void untie_accounts_of(term::Store& store, const std::string& person) {
  store.database().run("DELETE FROM identities WHERE person = ?", {person});
}

std::map<std::string, std::string> people_by_handle(const term::Course& course) {
  std::map<std::string, std::string> people;
  for (const auto& [id, person] : course.people) {
    for (const std::string& handle : handles_of(course, person)) {
      const auto [known, is_new] = people.try_emplace(lower(handle), id);
      if (known->second != id) known->second.clear();
    }
  }
  people.erase("");
  return people;
}

}  // namespace warpmark::identity
