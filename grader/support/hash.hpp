#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace warpmark {

/// Computes SHA-256 over pieces and their lengths, so "ab", "c" differs from "a", "bc".
class Hash {
 public:
  Hash();
  Hash& add(std::string_view piece);
  /// Returns 64 hexadecimal digits. Nothing may be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

/// Returns the plain SHA-256 of the bytes, as 32 bytes.
std::string sha256(std::string_view bytes);
std::string to_hex(std::string_view bytes);
std::string random_bytes(size_t count);

}  // namespace warpmark
