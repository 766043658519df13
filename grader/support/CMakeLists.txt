# encoding.cpp is compiled apart, so the virtual GPU and the Landlock helper need not load ICU.
warpmark_module(support
  LIBRARIES ICU::i18n ICU::uc OpenSSL::Crypto nlohmann_json::nlohmann_json APART encoding.cpp)
target_link_libraries(warpmark_support PUBLIC fmt::fmt)
set(WARPMARK_TOOL_FOLDER "" CACHE PATH "A folder of tools that are not on PATH")
set_property(SOURCE files.cpp PROPERTY COMPILE_DEFINITIONS WARPMARK_TOOL_FOLDER="${WARPMARK_TOOL_FOLDER}")
