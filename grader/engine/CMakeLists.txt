warpmark_module(engine USES checks vgpu LIBRARIES nlohmann_json::nlohmann_json)
