warpmark_module(spec USES models support toolchain trace LIBRARIES yaml-cpp::yaml-cpp APART *format.cpp)
