# warpmark_module(<name> [USES <module>...] [LIBRARIES <target>...])
#
# Makes the current folder a library. Its headers are reachable as "<name>/x.hpp" only from the
# modules that name it in USES, so an include against the flow of data fails to compile.
function(warpmark_module name)
  cmake_parse_arguments(ARG "" "" "USES;LIBRARIES" ${ARGN})
  set(view "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${view}/${name}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  list(TRANSFORM ARG_USES PREPEND warpmark_)
  add_library(warpmark_${name} STATIC ${sources})
  target_include_directories(warpmark_${name} PUBLIC "${view}")
  target_link_libraries(warpmark_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LIBRARIES})
endfunction()
