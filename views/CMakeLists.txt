jitlens_layer(jitlens_views jitlens_model Qt6::Concurrent Qt6::Widgets Qt6::Svg nlohmann_json::nlohmann_json)
set_target_properties(jitlens_views PROPERTIES AUTOMOC ON)
target_precompile_headers(jitlens_views PRIVATE ${qt_precompiled})

set(resource_folder ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${resource_folder}/*.css ${resource_folder}/*.js
    ${resource_folder}/*.qss ${resource_folder}/*.svg ${resource_folder}/*.ts ${resource_folder}/sandbox/*)
qt_add_resources(jitlens_views resources PREFIX / BASE ${resource_folder} FILES ${resources})
