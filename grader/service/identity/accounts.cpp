#include "service/identity/accounts.hpp"

#include "support/text.hpp"

namespace warpmark::identity {

std::string person_of_account(term::Store& store, const std::string& issuer,
                              const std::string& subject) {
  return store.database().text("SELECT person FROM identities WHERE issuer = ? AND subject = ?",
                               {issuer, subject});
}

std::string subject_of(term::Store& store, const std::string& issuer, const std::string& person) {
  return store.database().text("SELECT subject FROM identities WHERE issuer = ? AND person = ?",
                               {issuer, person});
}

bool tie_account(term::Store& store, const std::string& issuer, const std::string& subject,
                 const std::string& person) {
  store.database().run("INSERT OR IGNORE INTO identities VALUES (?, ?, ?)",
                       {issuer, subject, person});
  return person_of_account(store, issuer, subject) == person;
}

void untie_accounts_of(term::Store& store, const std::string& person) {
  store.database().run("DELETE FROM identities WHERE person = ?", {person});
}

std::map<std::string, std::string> people_by_handle(const term::Course& course) {
  std::map<std::string, std::string> people;
  for (const auto& [id, person] : course.people) {
    for (const std::string& handle : person.handles) {
      const auto [known, is_new] = people.try_emplace(lower(handle), id);
      if (known->second != id) known->second.clear();
    }
  }
  for (const auto& [id, person] : course.people) people.try_emplace(lower(id), id);
  return people;
}

}  // namespace warpmark::identity
