warpmark_module(intake
  USES support submission
  LIBRARIES yaml-cpp::yaml-cpp ICU::i18n ICU::uc LibArchive::LibArchive)
