# What is installed beside the program, and the packages made of it.
set(data ${CMAKE_INSTALL_DATADIR})
set(app_id org.jitlens.JITLens)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/sample-logs ../scripts DESTINATION ${data}/jitlens
    PATTERN make-logs.sh EXCLUDE PATTERN README.md EXCLUDE)
install(FILES ../icons/jitlens.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES ${app_id}.desktop DESTINATION ${data}/applications)
install(FILES ${app_id}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES jitlens.bash DESTINATION ${data}/bash-completion/completions RENAME jitlens)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/jitlens)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/jitlens)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/jitlens RENAME copyright)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS jitlens.1)
file(ARCHIVE_CREATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/jitlens.1.gz PATHS ${CMAKE_CURRENT_SOURCE_DIR}/jitlens.1
    FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/jitlens.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME jitlens)
set(CPACK_PACKAGE_FILE_NAME jitlens-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The JITLens authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer for the decisions of the JVM's JIT compilers")
set(CPACK_PACKAGE_DESCRIPTION "JITLens opens a HotSpot compilation log and shows inlining, branches,
intrinsics and deoptimisations beside bytecode, source and machine code.
It records and compares runs, and needs no JVM to read a log.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# No linked library brings these in: a font, and Qt's plugins where a release packs them apart.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, graphviz, qt6-qpa-plugins")
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.7)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-svg-plugins")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, qt6-wayland")
include(CPack)
