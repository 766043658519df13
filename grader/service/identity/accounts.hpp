#pragma once

#include "service/term/term.hpp"

/// An account elsewhere is known by its issuer and subject. A handle only finds its person once.
namespace warpmark::identity {

/// Returns null unless the account is tied to someone whom the course still has.
const term::Person* person_of_account(term::Store& store, const term::Course& course,
                                      const std::string& issuer, const std::string& subject);
/// Returns "" where no account is tied.
std::string subject_of(term::Store& store, const std::string& issuer, const std::string& person);

/// Replaces the account's earlier tie. Returns false if the person has another account there.
bool tie_account(term::Store& store, const std::string& issuer, const std::string& subject,
                 const std::string& person);
void untie_accounts_of(term::Store& store, const std::string& person);

/// Each handle in lower case leads to its one person, or to "" if several have it.
std::map<std::string, std::string> people_by_handle(const term::Course& course);

}  // namespace warpmark::identity
