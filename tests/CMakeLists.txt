find_package(doctest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(warpmark_test_support STATIC ${support})
warpmark_compile_together(warpmark_test_support ${support})
target_compile_options(warpmark_test_support PRIVATE -O0)
target_include_directories(warpmark_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/support")
target_link_libraries(warpmark_test_support PUBLIC doctest::doctest warpmark_all
                      PRIVATE LibArchive::LibArchive nlohmann_json::nlohmann_json)
target_compile_definitions(warpmark_test_support PRIVATE WARPMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(warpmark_test_support PRIVATE ZLIB::ZLIB)

add_subdirectory(fuzz)

# Beside the program, where its helpers and data are found.
file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp system/*.cpp)
add_executable(warpmark-tests ${sources})
target_link_libraries(warpmark-tests PRIVATE warpmark_test_support warpmark_fuzz
                      nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml)
target_compile_options(warpmark-tests PRIVATE -O0)
target_precompile_headers(warpmark-tests PRIVATE ${WARPMARK_COMMON_HEADERS} <doctest/doctest.h> <nlohmann/json.hpp>)
target_compile_definitions(warpmark-tests PRIVATE WARPMARK_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}" WARPMARK_CMAKE="${CMAKE_COMMAND}")
# TEST_SUITE opens a namespace, so the names of several files do not clash in one unit.
set_target_properties(warpmark-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
set_target_properties(warpmark-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(warpmark-tests warpmark)

# These suites build CUDA programs. All others have the label `quick`, which `./dev quick` runs.
set(needs_nvcc asked_program authoring benchmark_styles build_ways builds calibrate cheating class classic clocks
    commands containment cuda_memory devices fast_matmul findings gpu gradescope grading labs large_cases modules own_programs profile
    programs recorded release released sample_programs sandbox slurm speed streams sweep unruly_programs workers)

# A test that cannot run prints "skipped: REASON", and ends with 77.
function(add_skippable name)
  string(REGEX REPLACE "/.*" "" suite "${name}")
  if(suite IN_LIST needs_nvcc AND NOT CUDAToolkit_FOUND)
    add_test(NAME "${name}" COMMAND sh -c "echo skipped: there is no CUDA toolkit && exit 77")
  else()
    add_test(NAME "${name}" COMMAND ${ARGN})
  endif()
  set_tests_properties("${name}" PROPERTIES SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "assertions: +0 \\|" TIMEOUT 900)
  if(NOT name MATCHES "/" AND NOT suite IN_LIST needs_nvcc)
    set_tests_properties("${name}" PROPERTIES LABELS quick)
  endif()
endfunction()

set(tests $<TARGET_FILE:warpmark-tests>)
set(scripts "${CMAKE_CURRENT_SOURCE_DIR}/support")

# Runs a suite on the one sample that the environment names.
function(add_sample name suite)
  add_skippable("${name}" ${tests} "--test-suite=${suite}")
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()

# Each file is one test, and its suite has the file's name.
foreach(source ${sources})
  cmake_path(GET source STEM suite)
  string(REGEX REPLACE "_test$" "" suite "${suite}")
  if(NOT suite MATCHES "^(class|recorded|sample_programs|slurm)$")
    add_skippable("${suite}" ${tests} "--test-suite=${suite}" --test-case-exclude=long:*)
  endif()
endforeach()
add_skippable(browser ${tests} --test-suite=browser)
add_skippable(slurm "${scripts}/with_slurm.sh" ${tests} --test-suite=slurm)
add_skippable(mpi/openmpi5 "${scripts}/with_tools.sh" "${PROJECT_SOURCE_DIR}/.deps/openmpi5/bin" ${tests} --test-suite=mpi)
# The longest suites start first, so that no core idles at the end.
set_tests_properties(findings large_cases release labs builds PROPERTIES COST 100)

# Each file of the service's tests is one test. Those that run CUDA programs have `cuda` in their names.
file(GLOB service_tests CONFIGURE_DEPENDS service/*.test.mjs)
foreach(file ${service_tests})
  cmake_path(GET file STEM name)
  set(command "${scripts}/with_node.sh" $<TARGET_FILE:warpmark> "${file}")
  if(name STREQUAL slurm)
    list(PREPEND command "${scripts}/with_slurm.sh")
  endif()
  if(name MATCHES cuda)
    add_skippable("programs/service/${name}" ${command})
  else()
    add_skippable("service/${name}" ${command})
  endif()
endforeach()

# Each bundled assignment is one test. SYCL is seldom installed, so its part is a test of its own.
file(GLOB assignments CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/specs" "${PROJECT_SOURCE_DIR}/specs/*/assignment.yaml")
list(TRANSFORM assignments REPLACE "/.*" "")
set(parts_of_portability --part 1,2,3,4,5)
foreach(assignment ${assignments})
  add_skippable("validate/${assignment}" "${scripts}/validate.sh" $<TARGET_FILE:warpmark> ${assignment} ${parts_of_${assignment}})
endforeach()
add_skippable(validate/sycl "${scripts}/validate.sh" $<TARGET_FILE:warpmark> portability --part 6)

# Each submission of each class is one test on the virtual GPU, and one on a real one.
file(GLOB submissions CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/data/classes" data/classes/*/*)
list(FILTER submissions EXCLUDE REGEX "expected\\.tsv$")
set(gpu_tests gpu)
foreach(submission ${submissions})
  add_sample("class/${submission}" class "SUBMISSION=${submission}")
  add_sample("gpu/${submission}" class "SUBMISSION=${submission}" DEVICE=gpu)
  list(APPEND gpu_tests "gpu/${submission}")
endforeach()
set_tests_properties(${gpu_tests} PROPERTIES LABELS gpu)

# The sample programs of one assignment share the builds and runs of its reference solution.
foreach(assignment gpus cuda-memory openmp mpi portability)
  add_sample("sample_programs/${assignment}" sample_programs "ASSIGNMENT=${assignment}")
endforeach()

# Each recorded program is one test, and so is each other way to build one.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/recorded" recorded/*.cu)
list(TRANSFORM programs REPLACE "\\.cu$" "")
foreach(program ${programs} intrinsics/debug language/separate)
  add_sample("recorded/${program}" recorded "RECORDED=${program}")
endforeach()
if(CUDAToolkit_VERSION_MAJOR LESS 13)
  add_skippable(recorded/language/debug sh -c "echo skipped: a debug build of CUDA 12 calls a null pointer && exit 77")
else()
  add_sample(recorded/language/debug recorded RECORDED=language/debug)
endif()

# The larger samples would take CI past its time limit, so `./dev long` runs them.
foreach(suite fast_matmul findings large_cases)
  add_skippable(${suite}/long ${tests} --test-suite=${suite} --test-case=long:*)
endforeach()
get_property(long_tests DIRECTORY PROPERTY TESTS)
list(FILTER long_tests INCLUDE REGEX "/long$|^class/(second|third)/|^recorded/(algorithms|.*/debug)$")
list(APPEND long_tests build_ways classic timing validate/fast-matmul sample_programs/openmp sample_programs/portability)
set_tests_properties(${long_tests} PROPERTIES LABELS long)

# The sandbox is tested as each kind of user, and with each way to confine.
add_executable(warpmark-attempt programs/attempt.cpp)
# The program stands for a student's, into which the runtime's stand-in is preloaded.
target_compile_options(warpmark-attempt PRIVATE -fno-sanitize=all)
target_link_options(warpmark-attempt PRIVATE -fno-sanitize=all LINKER:--as-needed)
set_target_properties(warpmark-attempt PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(warpmark-tests warpmark-attempt)
foreach(suite containment cheating)
  # Only root can make a control group.
  add_skippable(${suite}/user "${scripts}/as_user.sh" ${tests} --test-suite=${suite} --test-case-exclude=where?a?cgroup*)
endforeach()
set_tests_properties(cheating/user PROPERTIES SKIP_REGULAR_EXPRESSION "kernel has no Landlock"
                     ENVIRONMENT "WARPMARK_CONFINEMENT=landlock;NEEDED_PROGRAM=${CUDAToolkit_NVCC_EXECUTABLE}")
