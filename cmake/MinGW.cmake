# A toolchain file that builds for 64-bit Windows with Debian's MinGW. `./run windows` uses it.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -s")
set(CHESSRL_SYZYGY OFF CACHE BOOL "Debian's Fathom is built for Linux")

# All that the engine needs are headers, so the host's packages serve. The compiler must not see the host's C library,
# which lies in the same folder, so it gets a folder of links to those packages alone.
set(host_headers ${CMAKE_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${host_headers})
foreach(package fmt nlohmann xsimd xtensor xtl)
  file(CREATE_LINK /usr/include/${package} ${host_headers}/${package} SYMBOLIC)
endforeach()
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${host_headers})
file(GLOB CMAKE_PREFIX_PATH /usr/lib/*-linux-gnu/cmake)
list(APPEND CMAKE_PREFIX_PATH /usr)
