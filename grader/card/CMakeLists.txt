warpmark_module(card USES sandbox support trace LIBRARIES ${CMAKE_DL_LIBS})
