find_library(WARPMARK_CMARK cmark-gfm REQUIRED)
find_library(WARPMARK_CMARK_EXTENSIONS cmark-gfm-extensions REQUIRED)
warpmark_module(site
  USES models support trace submission sandbox plan evidence cache spec result checks report pipeline intake gradebook
       workers platforms grading http term jobs identity
  LIBRARIES nlohmann_json::nlohmann_json absl::time OpenSSL::Crypto ${WARPMARK_CMARK_EXTENSIONS} ${WARPMARK_CMARK})
target_precompile_headers(warpmark_site PRIVATE ${WARPMARK_COMMON_HEADERS} <nlohmann/json.hpp>)
