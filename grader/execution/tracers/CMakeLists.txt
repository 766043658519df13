# The toolchains compile these into each program that they build.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.hpp)
foreach(file ${files})
  configure_file(${file} "${WARPMARK_HELPER_DIR}/tracers/${file}" COPYONLY)
endforeach()
