find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
warpmark_module(intake USES models support LIBRARIES yaml-cpp::yaml-cpp PNG::PNG pugixml::pugixml ZLIB::ZLIB
                LibArchive::LibArchive "${UTF8PROC_LIBRARY}")
target_include_directories(warpmark_intake SYSTEM PRIVATE "${UTF8PROC_INCLUDE_DIR}")
