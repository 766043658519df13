format: 1
name: threads
title: Threads
tolerance: 1 %
least_digits: 2
parts: [races.yaml]
