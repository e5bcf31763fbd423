find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_program(NPM npm REQUIRED)

set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
add_custom_command(OUTPUT ${web}/node_modules/.package-lock.json
  COMMAND ${NPM} ci --silent --no-audit --no-fund
  DEPENDS ${web}/package-lock.json WORKING_DIRECTORY ${web} COMMENT "Installing the page's packages" VERBATIM)
file(GLOB page_sources CONFIGURE_DEPENDS ${web}/src/*)
set(page_files ${page}/index.html ${page}/main.js ${page}/style.css)
add_custom_command(OUTPUT ${page_files}
  COMMAND ${NPM} --silent run build -- --outdir=${page}
  DEPENDS ${page_sources} ${web}/node_modules/.package-lock.json WORKING_DIRECTORY ${web}
  COMMENT "Bundling the page" VERBATIM)
add_custom_target(dashboard_page DEPENDS ${page_files})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(chessrl_dashboard STATIC ${sources})
chessrl_front_end(chessrl_dashboard dashboard include)
chessrl_group(chessrl_dashboard 5)
add_dependencies(chessrl_dashboard dashboard_page)
target_include_directories(chessrl_dashboard PRIVATE ../chessrl)
target_link_libraries(chessrl_dashboard PUBLIC chessrl::commands
  PRIVATE $<BUILD_INTERFACE:PkgConfig::httplib> "$<INSTALL_INTERFACE:${httplib_LIBRARIES}>")

chessrl_executable(dashboard_app main.cpp)
set_target_properties(dashboard_app PROPERTIES OUTPUT_NAME chessrl-dashboard)
target_link_libraries(dashboard_app PRIVATE chessrl::dashboard)
set_source_files_properties(page.cpp PROPERTIES COMPILE_DEFINITIONS CHESSRL_PAGE="${page}" OBJECT_DEPENDS "${page_files}"
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/libchessrl/src)
