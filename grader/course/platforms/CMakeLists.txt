warpmark_module(platforms
  USES support trace submission result report intake
  LIBRARIES LibArchive::LibArchive nlohmann_json::nlohmann_json)
