find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The commands of `chessrl`, as a library for the dashboard and for programs with games of their own.
file(GLOB sources CONFIGURE_DEPENDS chessrl/*.cpp engine/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(chessrl_commands STATIC ${sources})
chessrl_front_end(chessrl_commands commands chessrl/include)
target_link_libraries(chessrl_commands PUBLIC chessrl::chessrl PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
# Parsing flags needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(chessrl/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

chessrl_executable(chessrl_app chessrl/main.cpp)
target_link_libraries(chessrl_app PRIVATE chessrl_commands)
set_target_properties(chessrl_app PROPERTIES OUTPUT_NAME chessrl)

chessrl_group(chessrl_commands 0)
target_compile_definitions(chessrl_commands PRIVATE CHESSRL_VERSION="${PROJECT_VERSION}")

add_subdirectory(uci)

if(CHESSRL_BUILD_DASHBOARD)
  add_subdirectory(dashboard)
endif()
