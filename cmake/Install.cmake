# Two relocatable trees, each whole by itself:
#   student     the program, with machines, toolchains and the harness's headers
#   instructor  also the bundled assignments, with their keys and solutions
set(data share/warpmark)
foreach(component student instructor)
  install(TARGETS warpmark DESTINATION bin COMPONENT ${component})
  install(DIRECTORY "${WARPMARK_HELPER_DIR}/" DESTINATION libexec/warpmark USE_SOURCE_PERMISSIONS COMPONENT ${component})
  install(FILES grader/cli/shells/bash.sh DESTINATION share/bash-completion/completions RENAME warpmark COMPONENT ${component})
  install(FILES grader/cli/shells/_warpmark DESTINATION share/zsh/vendor-completions COMPONENT ${component})
  install(FILES grader/cli/shells/warpmark.fish DESTINATION share/fish/vendor_completions.d COMPONENT ${component})
  install(SCRIPT cmake/BundleLibraries.cmake COMPONENT ${component})
endforeach()
install(DIRECTORY specs/machines specs/toolchains DESTINATION ${data}/specs COMPONENT student)
install(DIRECTORY specs exercises reference student_template examples DESTINATION ${data} COMPONENT instructor)

# A tarball brings its libraries. Unlike a RUNPATH, an RPATH also finds those that they need.
set_property(TARGET warpmark PROPERTY INSTALL_RPATH "$ORIGIN/../libexec/warpmark/lib" ${CMAKE_BUILD_RPATH})
# CMake would pad the build's RPATH with empty entries, which load libraries from the current folder.
set_target_properties(warpmark PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(warpmark PRIVATE LINKER:--disable-new-dtags)
if(TARGET warpmark-landlock)
  set_property(TARGET warpmark-landlock APPEND PROPERTY BUILD_RPATH "$ORIGIN/lib")
  target_link_options(warpmark-landlock PRIVATE LINKER:--disable-new-dtags)
endif()

set(CPACK_GENERATOR TGZ)
find_program(WARPMARK_SHLIBDEPS dpkg-shlibdeps)
find_program(WARPMARK_FILE_PROGRAM file)
# Libraries from conda-forge belong to no Debian package.
if(WARPMARK_SHLIBDEPS AND WARPMARK_FILE_PROGRAM AND NOT WARPMARK_TOOL_FOLDER)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "warpmark-${PROJECT_VERSION}")
set(CPACK_PACKAGE_CONTACT "The warpmark maintainers" CACHE STRING "The Debian packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "marks GPU coursework, on a virtual GPU where there is no real one")

set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PerPackage.cmake")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, bubblewrap, cmake, g++, make, tzdata")
set(CPACK_DEBIAN_STUDENT_PACKAGE_CONFLICTS warpmark-instructor)
set(CPACK_DEBIAN_INSTRUCTOR_PACKAGE_CONFLICTS warpmark-student)
set(needs "Marking CUDA programs also needs the nvcc of a CUDA ${CUDAToolkit_VERSION_MAJOR} toolkit.")
set(CPACK_DEBIAN_STUDENT_DESCRIPTION "The program, without assignments, keys and solutions.\n${needs}")
set(CPACK_DEBIAN_INSTRUCTOR_DESCRIPTION "The program and its assignments, with keys and solutions.\n${needs}")
include(CPack)
