# A module can use only those above it, since warpmark_module() needs their targets.
foreach(module
    support
    gpu/trace gpu/protocol gpu/ptx gpu/vgpu gpu/preload gpu/calibration
    submission
    sandbox sandbox/landlock
    gpu/card
    execution/harness execution/tracers execution/plan execution/evidence execution/builder execution/runner execution/cache
    marking/spec marking/result marking/checks marking/report marking/pipeline marking/benchmark
    authoring
    course/intake course/gradebook course/workers course/platforms course/grading
    service/http service/term service/jobs service/identity service/site service/web
    cli)
  add_subdirectory(${module})
endforeach()
