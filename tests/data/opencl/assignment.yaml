format: 1
name: opencl-scenarios
title: Ways to wait in OpenCL, right and wrong
tolerance: 1 %
least_digits: 2
parts: [part.yaml]
