warpmark_module(trace USES support LIBRARIES nlohmann_json::nlohmann_json)
