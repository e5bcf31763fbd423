add_library(chessrl_c SHARED chessrl_c.cpp)
chessrl_library(chessrl_c c)
# A C project needs no C++ compiler. The API only grows, so the library keeps its name.
set_target_properties(chessrl_c PROPERTIES
  INTERFACE_COMPILE_FEATURES "" SOVERSION 1 VERSION 1.${PROJECT_VERSION} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(chessrl_c PRIVATE $<BUILD_INTERFACE:chessrl::engine>)
target_link_options(chessrl_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections)
target_compile_definitions(chessrl_c PRIVATE CHESSRL_VERSION="${PROJECT_VERSION}")
