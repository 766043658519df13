# Two relocatable trees, each whole by itself:
#   student     the program, with machines, toolchains and the harness's headers
#   instructor  also the bundled assignments, with their keys and solutions
set(data share/warpmark)
foreach(component student instructor)
  install(TARGETS warpmark DESTINATION bin COMPONENT ${component})
  install(DIRECTORY "${WARPMARK_HELPER_DIR}/" DESTINATION libexec/warpmark USE_SOURCE_PERMISSIONS COMPONENT ${component})
endforeach()
install(DIRECTORY specs/machines specs/toolchains DESTINATION ${data}/specs COMPONENT student)
install(DIRECTORY specs exercises reference student_template examples DESTINATION ${data} COMPONENT instructor)

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_PACKAGE_FILE_NAME "warpmark-${PROJECT_VERSION}")
set(CPACK_STRIP_FILES ON)
include(CPack)
