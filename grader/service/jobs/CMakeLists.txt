warpmark_module(jobs
  USES models support trace submission sandbox card plan evidence builder runner cache spec result checks report pipeline
       benchmark authoring intake gradebook workers grading http term
  LIBRARIES nlohmann_json::nlohmann_json Threads::Threads)
