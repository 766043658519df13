warpmark_module(platforms USES intake report LIBRARIES LibArchive::LibArchive nlohmann_json::nlohmann_json)
