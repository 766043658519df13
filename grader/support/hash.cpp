#include "support/hash.hpp"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <array>
#include <vector>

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

std::string sha256(std::string_view bytes) {
  std::string digest(32, '\0');
  EVP_Digest(bytes.data(), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr,
             EVP_sha256(), nullptr);
  return digest;
}

std::string to_hex(std::string_view bytes) {
  const std::vector<unsigned char> numbers(bytes.begin(), bytes.end());
  return fmt::format("{:02x}", fmt::join(numbers, ""));
}

std::string random_bytes(size_t count) {
  std::string bytes(count, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count)) != 1)
    throw CannotRun("OpenSSL offers no random numbers here.");
  return bytes;
}

}  // namespace warpmark
