warpmark_module(submission
  USES models support
  LIBRARIES yaml-cpp::yaml-cpp ICU::i18n ICU::uc JPEG::JPEG PNG::PNG pugixml::pugixml LibArchive::LibArchive
       qpdf::libqpdf)
# qpdf 11 warns unless its user says that it needs none of its old pointer type.
target_compile_definitions(warpmark_submission PRIVATE POINTERHOLDER_TRANSITION=4)
