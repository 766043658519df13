# warpmark_module(<name> [USES <module>...] [LIBRARIES <target>...] [APART <pattern>...])
#
# Makes the current folder a library. Its headers are reachable as "<name>/x.hpp" only from the
# modules that name it in USES, so an include against the flow of data fails to compile.
#
# The files that match APART are compiled one by one, and the others a folder at a time.
function(warpmark_module name)
  cmake_parse_arguments(ARG "" "" "USES;LIBRARIES;APART" ${ARGN})
  set(view "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${view}/${name}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  list(TRANSFORM ARG_USES PREPEND warpmark_)
  add_library(warpmark_${name} STATIC ${sources})
  target_include_directories(warpmark_${name} PUBLIC "${view}")
  target_link_libraries(warpmark_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LIBRARIES})

  if(ARG_APART)
    file(GLOB apart ${ARG_APART})
    list(REMOVE_ITEM sources ${apart})
  endif()
  warpmark_compile_together(warpmark_${name} ${sources})
endfunction()

# One unit for each folder takes a third of the time, as the standard library's templates are made
# once. So a name that is private to a file must be the only one of its folder.
function(warpmark_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP "${group}")
  endforeach()
endfunction()

# For a target with many files that are compiled one by one.
set(WARPMARK_COMMON_HEADERS <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory>
    <mutex> <optional> <set> <span> <string> <thread> <variant> <vector> <fmt/format.h>)
