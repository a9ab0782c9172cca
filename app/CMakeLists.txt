jitlens_layer(jitlens_app jitlens_parsers jitlens_views Qt6::Qml)
set_target_properties(jitlens_app PROPERTIES AUTOMOC ON)
target_precompile_headers(jitlens_app PRIVATE ${qt_precompiled})
target_compile_definitions(jitlens_app PUBLIC JITLENS_VERSION="${PROJECT_VERSION}")

add_executable(jitlens main.cpp)
target_link_libraries(jitlens PRIVATE jitlens_app)
set_target_properties(jitlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS jitlens)

# The welcome page finds the samples from the program's place, so that any prefix works and can be moved.
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/jitlens)
target_compile_definitions(jitlens_app PRIVATE JITLENS_DATA_FROM_PROGRAM="${data_from_program}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sample-logs ${PROJECT_BINARY_DIR}/sample-logs SYMBOLIC)
