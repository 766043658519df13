warpmark_module(result USES support trace LIBRARIES nlohmann_json::nlohmann_json absl::strings)
