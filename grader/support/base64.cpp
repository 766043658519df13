#include "support/base64.hpp"

#include <openssl/evp.h>

namespace warpmark {
namespace {

/// Applies one of OpenSSL's block coders, which also write a closing NUL.
template <class Coder>
std::optional<std::string> coded(Coder coder, std::string_view input, size_t most_bytes) {
  std::string output(most_bytes + 1, '\0');
  const int length =
      coder(reinterpret_cast<unsigned char*>(output.data()),
            reinterpret_cast<const unsigned char*>(input.data()), static_cast<int>(input.size()));
  if (length < 0) return std::nullopt;
  output.resize(length);
  return output;
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  return coded(EVP_EncodeBlock, bytes, (bytes.size() + 2) / 3 * 4).value();
}

std::optional<std::string> from_base64(std::string_view text) {
  const size_t length = text.size() / 4 * 3;
  const size_t padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  std::optional<std::string> bytes = coded(EVP_DecodeBlock, text, length);
  if (!bytes || text.size() % 4 != 0) return std::nullopt;
  // Releases of OpenSSL differ in whether they count the padding.
  bytes->resize(length - padding);
  return bytes;
}

}  // namespace warpmark
