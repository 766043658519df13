#pragma once

#include "service/term/term.hpp"

/// An account elsewhere is known by its issuer and subject. A handle only finds its person once.
namespace warpmark::identity {

/// These two return "" where no account is tied.
std::string person_of_account(term::Store& store, const std::string& issuer,
                              const std::string& subject);
std::string subject_of(term::Store& store, const std::string& issuer, const std::string& person);

/// Returns false if the person has another account of this issuer.
bool tie_account(term::Store& store, const std::string& issuer, const std::string& subject,
                 const std::string& person);
void untie_accounts_of(term::Store& store, const std::string& person);

/// Each handle in lower case leads to its one person, or to "" if several have it.
std::map<std::string, std::string> people_by_handle(const term::Course& course);

}  // namespace warpmark::identity
