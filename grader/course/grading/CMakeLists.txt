warpmark_module(grading
  USES models support trace submission sandbox plan builder cache spec result checks report pipeline intake
       gradebook workers platforms)
