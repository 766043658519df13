find_package(doctest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(warpmark_test_support STATIC ${support})
warpmark_compile_together(warpmark_test_support ${support})
target_compile_options(warpmark_test_support PRIVATE -O0)
target_include_directories(warpmark_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/support")
target_link_libraries(warpmark_test_support PUBLIC doctest::doctest warpmark_batch warpmark_vgpu
                      PRIVATE LibArchive::LibArchive nlohmann_json::nlohmann_json)
target_compile_definitions(warpmark_test_support PRIVATE WARPMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(warpmark_test_support PRIVATE ZLIB::ZLIB)

add_subdirectory(fuzz)

# Beside the program, where its helpers and data are found.
file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp system/*.cpp)
add_executable(warpmark-tests ${sources})
target_link_libraries(warpmark-tests PRIVATE warpmark_test_support warpmark_fuzz warpmark_authoring warpmark_grading
                      nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml)
target_compile_options(warpmark-tests PRIVATE -O0)
target_precompile_headers(warpmark-tests PRIVATE ${WARPMARK_COMMON_HEADERS} <doctest/doctest.h> <nlohmann/json.hpp>)
set_property(SOURCE system/builds_test.cpp PROPERTY COMPILE_DEFINITIONS WARPMARK_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
set_property(SOURCE system/release_test.cpp PROPERTY COMPILE_DEFINITIONS WARPMARK_CMAKE="${CMAKE_COMMAND}")
set_target_properties(warpmark-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(warpmark-tests warpmark)

function(add_doctest name filter)
  add_test(NAME "${name}" COMMAND warpmark-tests "${filter}")
  set_tests_properties("${name}" PROPERTIES FAIL_REGULAR_EXPRESSION "assertions: +0 \\|" TIMEOUT 900)
endfunction()

# One test for each file, whose suite has the file's name.
foreach(source ${sources})
  cmake_path(GET source STEM suite)
  string(REGEX REPLACE "_test$" "" suite "${suite}")
  if(NOT suite MATCHES "^(class|recorded|sample_programs|slurm)$")
    add_doctest("${suite}" "--test-suite=${suite}")
  endif()
endforeach()
set_tests_properties(large_cases PROPERTIES RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "too little memory")
set_tests_properties(threads PROPERTIES SKIP_REGULAR_EXPRESSION "there is no clang")
set_tests_properties(mpi PROPERTIES SKIP_REGULAR_EXPRESSION "there is no MPI")
set_tests_properties(opencl PROPERTIES SKIP_REGULAR_EXPRESSION "there is no OpenCL")

# Again with Open MPI 5, where ./dev has installed it.
add_test(NAME mpi/openmpi5 COMMAND sh -c [[test -x "$0/mpirun" || exit 77; PATH="$0:$PATH" exec "$@"]]
         "${PROJECT_SOURCE_DIR}/.deps/openmpi5/bin" $<TARGET_FILE:warpmark-tests> --test-suite=mpi)
set_tests_properties(mpi/openmpi5 PROPERTIES SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "assertions: +0 \\|" TIMEOUT 300)

add_doctest(browser --test-suite=browser)
set_tests_properties(browser PROPERTIES SKIP_REGULAR_EXPRESSION "there is no chromium")

# With a cluster of its own.
add_test(NAME slurm COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/with_slurm.sh" $<TARGET_FILE:warpmark-tests> --test-suite=slurm)
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "assertions: +0 \\|" TIMEOUT 300)

# One for each bundled assignment.
file(GLOB assignments CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/specs" "${PROJECT_SOURCE_DIR}/specs/*/assignment.yaml")
list(TRANSFORM assignments REPLACE "/.*" "")
foreach(assignment ${assignments})
  add_test(NAME "validate/${assignment}" COMMAND warpmark validate "${assignment}" --quick)
  set_tests_properties("validate/${assignment}" PROPERTIES TIMEOUT 900)
endforeach()

# And one for each submission of each class.
file(GLOB submissions CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/data/classes" data/classes/*/*)
list(FILTER submissions EXCLUDE REGEX "expected\\.tsv$")
foreach(submission ${submissions})
  add_doctest("class/${submission}" "--test-suite=class")
  set_tests_properties("class/${submission}" PROPERTIES ENVIRONMENT "SUBMISSION=${submission}")
endforeach()

# And one for each sample program of the other parts.
file(GLOB samples CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/data/programs" data/programs/*)
list(FILTER samples EXCLUDE REGEX "\\.tsv$")
foreach(sample ${samples})
  add_doctest("sample_programs/${sample}" "--test-suite=sample_programs")
  set_tests_properties("sample_programs/${sample}" PROPERTIES ENVIRONMENT "PROGRAM=${sample}")
endforeach()

# The same on a real GPU.
set(gpu_tests gpu)
foreach(submission ${submissions})
  add_doctest("gpu/${submission}" "--test-suite=class")
  set_tests_properties("gpu/${submission}" PROPERTIES ENVIRONMENT "SUBMISSION=${submission};DEVICE=gpu")
  list(APPEND gpu_tests "gpu/${submission}")
endforeach()
set_tests_properties(${gpu_tests} PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "there is no GPU")

# And one for each recorded program, and for each other way to build one.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/recorded" recorded/*.cu)
list(TRANSFORM programs REPLACE "\\.cu$" "")
foreach(program ${programs} intrinsics/debug language/debug language/separate)
  add_doctest("recorded/${program}" "--test-suite=recorded")
  set_tests_properties("recorded/${program}" PROPERTIES ENVIRONMENT "RECORDED=${program}")
endforeach()
if(CUDAToolkit_VERSION_MAJOR LESS 13)
  # Its debug build of cuda::std::countr_zero calls a null pointer.
  set_tests_properties(recorded/language/debug PROPERTIES DISABLED ON)
endif()

# The sandbox's, for each kind of user and each way to confine.
add_executable(warpmark-attempt programs/attempt.cpp)
# It stands for a student's program, into which the runtime's stand-in is preloaded.
target_compile_options(warpmark-attempt PRIVATE -fno-sanitize=all)
target_link_options(warpmark-attempt PRIVATE -fno-sanitize=all LINKER:--as-needed)
set_target_properties(warpmark-attempt PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(warpmark-tests warpmark-attempt)
foreach(suite containment cheating)
  add_test(NAME ${suite}/user COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/as_user.sh" $<TARGET_FILE:warpmark-tests> --test-suite=${suite})
  set_tests_properties(${suite}/user PROPERTIES SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "assertions: +0 \\|" TIMEOUT 300)
endforeach()
set_tests_properties(cheating/user PROPERTIES SKIP_REGULAR_EXPRESSION "kernel has no Landlock"
                     ENVIRONMENT "WARPMARK_CONFINEMENT=landlock;NEEDED_PROGRAM=${CUDAToolkit_NVCC_EXECUTABLE}")

if(NOT CUDAToolkit_FOUND)
  message(WARNING "No CUDA toolkit: the tests that build CUDA programs are disabled.")
  get_property(tests DIRECTORY PROPERTY TESTS)
  foreach(test ${tests})
    string(REGEX REPLACE "/.*" "" suite "${test}")
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/system/${suite}_test.cpp"
       AND NOT suite MATCHES "^(class_pages|containment|markers|mpi|opencl|sandbox|threads|validate|variants)$")
      set_tests_properties("${test}" PROPERTIES DISABLED ON)
    endif()
  endforeach()
endif()
