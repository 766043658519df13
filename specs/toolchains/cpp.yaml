format: 1
title: C++
compiler: g++
# Findings get their lines from addr2line, which some compilers' DWARF 5 misleads.
flags: [-std=c++20, -O2, -gdwarf-4, -g1, -pthread]
install: Install the package g++.
