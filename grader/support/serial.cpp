#include "support/serial.hpp"

namespace warpmark {

std::string to_cbor(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

nlohmann::json from_cbor(std::string_view bytes) { return nlohmann::json::from_cbor(bytes); }

}  // namespace warpmark
