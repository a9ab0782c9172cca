jitlens_library(jitlens_parsers FOLDERS .
    LINKS jitlens_model Qt6::Core pugixml::pugixml nlohmann_json::nlohmann_json tsl::robin_map PkgConfig::LibZip PkgConfig::LibArchive
        Threads::Threads ZLIB::ZLIB PkgConfig::Capstone Zydis::Zydis)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Reading a log calls into pugixml three times for each attribute.
    target_compile_options(jitlens_parsers PRIVATE -fno-plt)
endif()
