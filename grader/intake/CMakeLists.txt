warpmark_module(intake USES models support LIBRARIES yaml-cpp::yaml-cpp ICU::i18n ICU::uc JPEG::JPEG PNG::PNG pugixml::pugixml
                ZLIB::ZLIB LibArchive::LibArchive)
