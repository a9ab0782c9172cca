add_executable(bench_baseline baseline.cpp)
target_link_libraries(bench_baseline PRIVATE jitlens_options pugixml::pugixml)

add_executable(bench_repeat_log repeat_log.cpp)
target_link_libraries(bench_repeat_log PRIVATE jitlens_options)

add_executable(bench_instruments instruments.cpp)
target_link_libraries(bench_instruments PRIVATE jitlens_commands)

add_executable(bench_profile profile.cpp)
target_link_libraries(bench_profile PRIVATE jitlens_window)

add_executable(bench_window window.cpp)
target_link_libraries(bench_window PRIVATE jitlens_test_support)

set_target_properties(bench_baseline bench_repeat_log bench_instruments bench_profile bench_window PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_target(benchmarks DEPENDS jitlens bench_baseline bench_repeat_log bench_instruments bench_profile bench_window)
