find_package(CURL REQUIRED)
find_library(WARPMARK_MICROHTTPD microhttpd REQUIRED)
warpmark_module(http USES support LIBRARIES CURL::libcurl ${WARPMARK_MICROHTTPD} Threads::Threads)
