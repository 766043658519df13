warpmark_module(runner
  USES models support trace protocol submission sandbox card plan evidence builder
  LIBRARIES Threads::Threads)
