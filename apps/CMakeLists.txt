find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The commands of `chessrl`, as a library for the dashboard and for programs with games of their own.
file(GLOB sources CONFIGURE_DEPENDS chessrl/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(chessrl_commands STATIC ${sources})
chessrl_front_end(chessrl_commands commands chessrl/include)
target_link_libraries(chessrl_commands PUBLIC chessrl::chessrl PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
# Parsing flags needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(chessrl/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

chessrl_executable(chessrl_app chessrl/main.cpp)
target_link_libraries(chessrl_app PRIVATE chessrl_commands)
set_target_properties(chessrl_app PROPERTIES OUTPUT_NAME chessrl)

file(GLOB sources CONFIGURE_DEPENDS uci/*.cpp)
chessrl_executable(uci_app ${sources})
set_target_properties(uci_app PROPERTIES OUTPUT_NAME chessrl-uci)

foreach(target chessrl_commands uci_app)
  chessrl_group(${target} 0)
  target_compile_definitions(${target} PRIVATE CHESSRL_VERSION="${PROJECT_VERSION}")
endforeach()

if(CHESSRL_BUILD_DASHBOARD)
  add_subdirectory(dashboard)
endif()
