# warpmark_module(<name> [USES <module>...] [LIBRARIES <target>...] [APART <pattern>...])
#
# Makes the current folder a library. Its headers are on the include path only of the modules that
# name it in USES, and are not passed on from there, so any other include fails to compile.
#
# The files that match APART are compiled one by one, and the others a folder at a time.
function(warpmark_module name)
  cmake_parse_arguments(ARG "" "" "USES;LIBRARIES;APART" ${ARGN})
  file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  string(REGEX REPLACE "^(grader|reference)/" "" path "${path}")
  set(view "${PROJECT_BINARY_DIR}/views/${name}")
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY "${view}/${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${view}/${path}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  # A subfolder with a CMakeLists.txt of its own is another module.
  file(GLOB inner_modules */CMakeLists.txt)
  list(TRANSFORM inner_modules REPLACE "CMakeLists.txt$" "*.cpp")
  if(inner_modules)
    file(GLOB inner_sources ${inner_modules})
    list(REMOVE_ITEM sources ${inner_sources})
  endif()
  list(TRANSFORM ARG_USES PREPEND warpmark_)
  foreach(used ${ARG_USES})
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${name} uses ${used}, which does not come before it in grader/CMakeLists.txt.")
    endif()
  endforeach()
  add_library(warpmark_${name} STATIC ${sources})
  target_include_directories(warpmark_${name} PUBLIC "${view}")
  target_link_libraries(warpmark_${name} PRIVATE ${ARG_USES} ${ARG_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY WARPMARK_MODULES warpmark_${name})

  if(ARG_APART)
    file(GLOB apart ${ARG_APART})
    list(REMOVE_ITEM sources ${apart})
  endif()
  warpmark_compile_together(warpmark_${name} ${sources})
endfunction()

# Nothing refers to a check kind by name, so the linker would leave its object in the archive.
function(warpmark_link_whole target)
  target_link_libraries(${target} INTERFACE "$<TARGET_OBJECTS:${target}>")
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
