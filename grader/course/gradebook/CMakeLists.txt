find_package(SQLite3 3.27 REQUIRED)
if(NOT TARGET SQLite3::SQLite3)
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()
warpmark_module(gradebook
  USES models support trace plan spec result intake
  LIBRARIES absl::time SQLite3::SQLite3)
set_property(SOURCE times.cpp PROPERTY COMPILE_DEFINITIONS WARPMARK_TOOL_FOLDER="${WARPMARK_TOOL_FOLDER}")
