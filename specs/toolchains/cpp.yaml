format: 1
title: C++
compiler: g++
# DWARF 4 is used because addr2line, which gives findings their lines, misreads some DWARF 5.
flags: [-std=c++20, -O2, -gdwarf-4, -g1, -pthread]
install: Install the package g++.
