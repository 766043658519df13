warpmark_module(identity
  USES models support trace submission plan evidence cache spec result pipeline intake gradebook http term
  LIBRARIES nlohmann_json::nlohmann_json absl::strings absl::time OpenSSL::Crypto)
