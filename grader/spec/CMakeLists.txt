warpmark_module(spec USES models support trace LIBRARIES yaml-cpp::yaml-cpp)
