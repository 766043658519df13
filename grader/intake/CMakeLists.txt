warpmark_module(intake USES models support LIBRARIES yaml-cpp::yaml-cpp PNG::PNG pugixml::pugixml ZLIB::ZLIB)
