#include "service/identity/jwt.hpp"

#include <absl/strings/escaping.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <memory>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::identity {
namespace {

constexpr size_t kKeyBits = 2048;

template <auto Free, class Type>
auto owned(Type* pointer) {
  return std::unique_ptr<Type, decltype([](Type* each) { Free(each); })>(pointer);
}

using Key = std::shared_ptr<EVP_PKEY>;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string from_base64(const std::string& text) {
  std::string bytes;
  return absl::WebSafeBase64Unescape(text, &bytes) ? bytes : "";
}

json json_in(const std::string& base64) { return json::parse(from_base64(base64), nullptr, false); }

Key private_key(const std::string& pem) {
  const auto text = owned<BIO_free>(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  Key key(PEM_read_bio_PrivateKey(text.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  if (!key) throw CannotRun("the course's signing key is damaged.");
  return key;
}

template <class Write>
std::string pem_by(Write write) {
  const auto text = owned<BIO_free>(BIO_new(BIO_s_mem()));
  if (write(text.get()) != 1) throw CannotRun("OpenSSL cannot write a key.");
  BUF_MEM* memory = nullptr;
  BIO_get_mem_ptr(text.get(), &memory);
  return {memory->data, memory->length};
}

std::string number_of(const Key& key, const char* name) {
  BIGNUM* found = nullptr;
  EVP_PKEY_get_bn_param(key.get(), name, &found);
  const auto number = owned<BN_free>(found);
  std::string bytes(BN_num_bytes(found), '\0');
  BN_bn2bin(found, reinterpret_cast<unsigned char*>(bytes.data()));
  return absl::WebSafeBase64Escape(bytes);
}

/// Returns null unless the entry is an RSA key that is long enough.
Key public_key(const json& jwk) {
  const auto number = [&](const char* name) {
    const std::string bytes = from_base64(text_in(jwk, name));
    return owned<BN_free>(BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr));
  };
  const auto modulus = number("n");
  const auto exponent = number("e");
  if (text_in(jwk, "kty") != "RSA" || BN_num_bits(modulus.get()) < static_cast<int>(kKeyBits))
    return nullptr;
  const auto builder = owned<OSSL_PARAM_BLD_free>(OSSL_PARAM_BLD_new());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  const auto parameters = owned<OSSL_PARAM_free>(OSSL_PARAM_BLD_to_param(builder.get()));
  const auto context =
      owned<EVP_PKEY_CTX_free>(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr));
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1)
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
  return {key, EVP_PKEY_free};
}

bool has_signed(const Key& key, std::string_view text, std::string_view signature) {
  const auto context = owned<EVP_MD_CTX_free>(EVP_MD_CTX_new());
  return key &&
         EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(text),
                          text.size()) == 1;
}

}  // namespace

std::string new_signing_key() {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", kKeyBits), EVP_PKEY_free);
  return pem_by([&](BIO* text) {
    return PEM_write_bio_PrivateKey(text, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

std::string public_pem_of(const std::string& key) {
  return pem_by([&](BIO* text) { return PEM_write_bio_PUBKEY(text, private_key(key).get()); });
}

json public_jwk_of(const std::string& key) {
  const Key own = private_key(key);
  const std::string modulus = number_of(own, OSSL_PKEY_PARAM_RSA_N);
  return {{"kty", "RSA"}, {"alg", "RS256"},
          {"use", "sig"}, {"kid", to_hex(sha256(modulus)).substr(0, 16)},
          {"n", modulus}, {"e", number_of(own, OSSL_PKEY_PARAM_RSA_E)}};
}

std::string sign(const json& claims, const std::string& key) {
  const json header{{"alg", "RS256"}, {"typ", "JWT"}, {"kid", public_jwk_of(key).at("kid")}};
  const std::string text =
      absl::WebSafeBase64Escape(header.dump()) + "." + absl::WebSafeBase64Escape(claims.dump());
  const Key own = private_key(key);
  const auto context = owned<EVP_MD_CTX_free>(EVP_MD_CTX_new());
  std::string signature(EVP_PKEY_get_size(own.get()), '\0');
  size_t size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, own.get()) != 1 ||
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                     bytes_of(text), text.size()) != 1)
    throw CannotRun("OpenSSL cannot sign.");
  return text + "." + absl::WebSafeBase64Escape(signature);
}

std::optional<json> claims_signed_by(const std::string& token, const json& key_set) {
  const std::vector<std::string> pieces = split(token, '.');
  if (pieces.size() != 3 || text_in(json_in(pieces[0]), "alg") != "RS256") return std::nullopt;
  const std::string id = text_in(json_in(pieces[0]), "kid");
  for (const json& jwk : member_of(key_set, "keys")) {
    if ((id.empty() || text_in(jwk, "kid") == id) &&
        has_signed(public_key(jwk), pieces[0] + "." + pieces[1], from_base64(pieces[2])))
      return std::optional<json>(std::in_place, json_in(pieces[1]));
  }
  return std::nullopt;
}

const json& member_of(const json& object, const std::string& name) {
  static const json nothing;
  return object.is_object() && object.contains(name) ? object[name] : nothing;
}

std::string text_in(const json& object, const std::string& name) {
  const json& value = member_of(object, name);
  return value.is_string() ? value.get<std::string>() : value.is_number() ? value.dump() : "";
}

std::vector<std::string> texts_in(const json& object, const std::string& name) {
  std::vector<std::string> texts;
  for (const json& each : member_of(object, name)) {
    if (each.is_string()) texts.push_back(each);
  }
  return texts;
}

}  // namespace warpmark::identity
