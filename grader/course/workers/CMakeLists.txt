warpmark_module(workers
  USES models support trace submission sandbox plan evidence cache spec result checks pipeline
  LIBRARIES nlohmann_json::nlohmann_json Threads::Threads)
