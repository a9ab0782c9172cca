# What the commands share with the window. It is built without Qt's widgets.
set(without_widgets export jobs paint text)
jitlens_library(jitlens_exports FOLDERS ${without_widgets}
    LINKS jitlens_model Qt6::Gui Qt6::Svg Threads::Threads nlohmann_json::nlohmann_json)
target_compile_definitions(jitlens_exports PUBLIC JITLENS_VERSION="${PROJECT_VERSION}")

file(GLOB with_widgets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM with_widgets CMakeLists.txt ${without_widgets})
jitlens_library(jitlens_views FOLDERS ${with_widgets} LINKS jitlens_exports Qt6::Widgets)
set_target_properties(jitlens_exports jitlens_views PROPERTIES AUTOMOC ON)
jitlens_optimise_lightly(jitlens_views)

set(resource_folder ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${resource_folder}/*.css ${resource_folder}/*.js
    ${resource_folder}/*.qss ${resource_folder}/*.svg ${resource_folder}/*.ts ${resource_folder}/sandbox/*)
qt_add_resources(jitlens_exports resources PREFIX / BASE ${resource_folder} FILES ${resources})
