warpmark_module(checks USES models support trace submission plan evidence spec result
  LIBRARIES nlohmann_json::nlohmann_json)
warpmark_link_whole(warpmark_checks)
