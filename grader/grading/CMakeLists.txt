warpmark_module(grading USES batch gradebook platforms report)
