warpmark_module(report USES models support trace result LIBRARIES nlohmann_json::nlohmann_json absl::strings ICU::uc)

file(READ page.css WARPMARK_PAGE_STYLE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
file(CONFIGURE OUTPUT page_style.inc CONTENT "R\"css(@WARPMARK_PAGE_STYLE@)css\"\n" @ONLY)
target_include_directories(warpmark_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
