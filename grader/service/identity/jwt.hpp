#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

/// Tokens are signed with RS256 and with nothing else. OpenSSL does all the arithmetic.
namespace warpmark::identity {

using nlohmann::json;

/// Returns the private key as PEM.
std::string new_signing_key();
std::string public_pem_of(const std::string& key);
json public_jwk_of(const std::string& key);
std::string sign(const json& claims, const std::string& key);

/// Returns the claims if one of the set's keys made the signature.
std::optional<json> claims_signed_by(const std::string& token, const json& key_set);

/// Returns a member if it is a text or a number, and else "".
std::string text_in(const json& object, const std::string& name);
/// Returns a member, or null.
const json& member_of(const json& object, const std::string& name);
/// A single text counts as a list of one.
std::vector<std::string> texts_in(const json& object, const std::string& name);

}  // namespace warpmark::identity
