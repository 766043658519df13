warpmark_module(spec USES models support trace submission plan LIBRARIES yaml-cpp::yaml-cpp APART *format.cpp)
