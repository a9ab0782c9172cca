# All that runs with no window. It is built without Qt's widgets.
jitlens_library(jitlens_commands FOLDERS attach commands platform recording sandbox scripts servers
    LINKS jitlens_parsers jitlens_exports Qt6::Qml)

jitlens_library(jitlens_window FOLDERS window LINKS jitlens_commands jitlens_views)
set_target_properties(jitlens_commands jitlens_window PROPERTIES AUTOMOC ON)
jitlens_optimise_lightly(jitlens_commands jitlens_window)

add_executable(jitlens main.cpp)
target_link_libraries(jitlens PRIVATE jitlens_window)
set_target_properties(jitlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS jitlens)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64")
    add_subdirectory(agent)
    add_dependencies(jitlens jitlens_agent)
    # The program looks for it beside itself, as in the build folder, and then here, under any prefix.
    install(TARGETS jitlens_agent LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/jitlens)
    file(RELATIVE_PATH agent_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/jitlens)
    target_compile_definitions(jitlens_commands PRIVATE
        JITLENS_AGENT_FROM_PROGRAM="${agent_from_program}/libjitlens-agent.so")
endif()

# The welcome page finds the samples from the program's place, so that any prefix works and can be moved.
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/jitlens)
target_compile_definitions(jitlens_window PRIVATE JITLENS_DATA_FROM_PROGRAM="${data_from_program}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sample-logs ${PROJECT_BINARY_DIR}/sample-logs SYMBOLIC)
