# Read by CPack once for each kind of package. A tarball unpacks into one folder, a Debian package into /usr.
if(CPACK_GENERATOR STREQUAL TGZ)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
