warpmark_module(authoring
  USES models support trace submission sandbox card plan evidence builder runner cache spec result checks
       pipeline
  LIBRARIES nlohmann_json::nlohmann_json Threads::Threads)
