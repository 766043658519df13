warpmark_module(pipeline
  USES models support trace submission sandbox card plan evidence builder runner cache spec result checks)
