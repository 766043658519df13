warpmark_module(cli
  USES models support trace calibration submission sandbox card plan evidence builder runner cache spec result
       checks report pipeline benchmark authoring intake gradebook workers platforms grading http term jobs site
  LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(warpmark_cli PRIVATE WARPMARK_VERSION="${PROJECT_VERSION}")

add_executable(warpmark main.cpp)
target_link_libraries(warpmark PRIVATE warpmark_cli "$<TARGET_PROPERTY:warpmark_cli,LINK_LIBRARIES>")
set_target_properties(warpmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(warpmark warpmark-vgpu)
foreach(helper warpmark_cudart warpmark_probe warpmark-landlock warpmark-web)
  if(TARGET ${helper})
    add_dependencies(warpmark ${helper})
  endif()
endforeach()
