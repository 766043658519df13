# These are compiled with a submission, by its own toolchain.
foreach(file crash_lines.cpp warpmark/device_array.hpp warpmark/harness.hpp warpmark/measured.hpp
             warpmark/mpi.hpp warpmark/outlet.hpp)
  configure_file(${file} "${WARPMARK_HELPER_DIR}/harness/${file}" COPYONLY)
endforeach()
