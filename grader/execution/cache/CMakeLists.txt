warpmark_module(cache
  USES models support trace submission sandbox card plan evidence builder runner
  LIBRARIES nlohmann_json::nlohmann_json)
