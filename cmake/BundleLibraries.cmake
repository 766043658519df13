# The last step of installing. Puts into a tarball the libraries that another distribution may lack, with
# their licences. The C and C++ runtimes stay the system's, since students' programs are built against them.
if(NOT CMAKE_INSTALL_PREFIX MATCHES "/_CPack_Packages/[^/]+/TGZ/")
  return()
endif()

function(copy_licence library folder)
  file(REAL_PATH "${library}" file)
  cmake_path(GET file FILENAME name)
  execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(COPY_FILE "/usr/share/doc/${package}/copyright" "${folder}/${package}")
  else()
    message(WARNING "No licence was found for ${name}. Add it before you pass the tarball on.")
  endif()
endfunction()

set(helpers "${CMAKE_INSTALL_PREFIX}/libexec/warpmark")
file(GLOB programs "${CMAKE_INSTALL_PREFIX}/bin/warpmark" "${helpers}/warpmark-vgpu" "${helpers}/warpmark-landlock")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
file(MAKE_DIRECTORY "${helpers}/lib/licences")
foreach(library ${libraries})
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" file)
  file(COPY_FILE "${file}" "${helpers}/lib/${name}")
  copy_licence("${library}" "${helpers}/lib/licences")
endforeach()
