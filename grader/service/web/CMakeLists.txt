# The program builds without Node.js, and only `serve` then lacks its pages' scripts.
find_program(WARPMARK_NODE node)
if(WARPMARK_NODE AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/node_modules/esbuild")
  file(GLOB inputs CONFIGURE_DEPENDS scripts/* styles/* *.json *.svg bundle.mjs)
  set(bundle "${PROJECT_BINARY_DIR}/share/web")
  add_custom_command(OUTPUT "${bundle}/licences.txt" COMMAND "${WARPMARK_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/bundle.mjs" "${bundle}"
                     DEPENDS ${inputs} ../../marking/report/page.css VERBATIM)
  add_custom_target(warpmark-web DEPENDS "${bundle}/licences.txt")
endif()
