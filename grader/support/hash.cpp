#include "support/hash.hpp"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>

#include "support/error.hpp"

namespace warpmark {

Hash::Hash() : state_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!state_ || EVP_DigestInit_ex(state_.get(), EVP_sha256(), nullptr) != 1)
    throw CannotRun("OpenSSL offers no SHA-256 here.");
}

Hash& Hash::add(std::string_view piece) {
  const std::string length = fmt::format("{}:", piece.size());
  EVP_DigestUpdate(state_.get(), length.data(), length.size());
  EVP_DigestUpdate(state_.get(), piece.data(), piece.size());
  return *this;
}

std::string Hash::finish() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(state_.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace warpmark
