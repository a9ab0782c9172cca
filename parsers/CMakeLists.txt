jitlens_layer(jitlens_parsers jitlens_model Qt6::Core pugixml::pugixml tsl::robin_map PkgConfig::LibZip
    PkgConfig::LibArchive Threads::Threads ZLIB::ZLIB PkgConfig::Capstone Zydis::Zydis)
