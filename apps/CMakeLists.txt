find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(app chessrl uci)
  file(GLOB sources CONFIGURE_DEPENDS ${app}/*.cpp)
  chessrl_executable(${app}_app ${sources})
  chessrl_group(${app}_app 0)
  target_compile_definitions(${app}_app PRIVATE CHESSRL_VERSION="${PROJECT_VERSION}")
endforeach()
set_target_properties(chessrl_app PROPERTIES OUTPUT_NAME chessrl)
set_target_properties(uci_app PROPERTIES OUTPUT_NAME chessrl-uci)
target_link_libraries(chessrl_app PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing flags needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(chessrl/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
