#pragma once

#include "service/term/store.hpp"

/// Only a token's hash is stored, so a copy of the database lets nobody in.
namespace warpmark::term {

enum class TokenKind {
  /// A personal link starts sessions and logs terminals in, until it is withdrawn.
  Link,
  Session,
  Api
};

/// Returns 256 random bits as text that is safe in an address.
std::string random_token();
std::string issue_token(Store& store, TokenKind kind, const std::string& person,
                        std::optional<int64_t> seconds = std::nullopt);
/// Returns the id of the token's owner, or "" if the token is unknown or has expired.
std::string owner_of_token(Store& store, TokenKind kind, const std::string& token);
void revoke_token(Store& store, const std::string& token);
/// Ends all of a person's links, sessions and API tokens.
void revoke_tokens_of(Store& store, const std::string& person);

/// Returns the address under which people reach the course.
std::string base_url(Store& store, const Course& course);
std::string new_link(Store& store, const Course& course, const std::string& person,
                     std::optional<int64_t> seconds = std::nullopt);

/// Returns CSV with a new link for each of these people. `replaces` ends their earlier access.
std::string invite(Store& store, const Course& course, const std::vector<std::string>& people,
                   bool replaces);
/// Returns the people who have no lasting link.
std::vector<std::string> uninvited(Store& store, const Course& course);

}  // namespace warpmark::term
