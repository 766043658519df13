warpmark_module(card USES support trace sandbox LIBRARIES ${CMAKE_DL_LIBS})
