warpmark_module(authoring USES engine LIBRARIES nlohmann_json::nlohmann_json Threads::Threads)
