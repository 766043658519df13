warpmark_module(benchmark
  USES models support trace submission sandbox card plan evidence builder runner cache spec result checks
       pipeline
  LIBRARIES nlohmann_json::nlohmann_json)
warpmark_link_whole(warpmark_benchmark)
