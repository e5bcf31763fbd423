find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
# The interpreter's own copy. One in a conda prefix would put all that prefix's headers before the system's.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pybind11; print(pybind11.__path__[0], end='')"
  OUTPUT_VARIABLE pybind11_package COMMAND_ERROR_IS_FATAL ANY)
find_package(pybind11 CONFIG REQUIRED PATHS ${pybind11_package} NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
pybind11_add_module(chessrl_python NO_EXTRAS ${sources})
chessrl_program_options(chessrl_python)
chessrl_group(chessrl_python 0)
set_target_properties(chessrl_python PROPERTIES OUTPUT_NAME _core)
target_compile_definitions(chessrl_python PRIVATE CHESSRL_VERSION="${PROJECT_VERSION}")
target_link_options(chessrl_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
# A RUNPATH would hide the interpreter's own folder of libraries. In conda that has the libstdc++ that PyTorch needs.
target_link_options(chessrl_python PRIVATE LINKER:--disable-new-dtags)

if(SKBUILD)
  # A wheel serves the machine that builds it, where the libraries may be those of a conda environment.
  set_target_properties(chessrl_python chessrl_app uci_app PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS chessrl_python DESTINATION chessrl)
  install(TARGETS chessrl_app uci_app DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  # The package can then be imported from the build, with its python/ on PYTHONPATH.
  set(package ${PROJECT_BINARY_DIR}/python/chessrl)
  set_target_properties(chessrl_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/chessrl chessrl/*.py)
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/chessrl/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
