warpmark_module(engine USES checks LIBRARIES nlohmann_json::nlohmann_json)
