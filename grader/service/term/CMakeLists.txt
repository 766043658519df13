warpmark_module(term
  USES models support trace submission plan evidence cache spec result checks report pipeline intake gradebook workers
       platforms grading http
  LIBRARIES nlohmann_json::nlohmann_json absl::strings)
