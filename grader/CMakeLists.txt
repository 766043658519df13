# In the order in which data flows: no module can include one that comes after it.
foreach(module support trace wire ptx vgpu preload intake sandbox keeper card harness toolchain runner spec result gradebook checks engine authoring batch report platforms grading cli)
  add_subdirectory(${module})
endforeach()
