# Settings that Weft's targets share.

# The build tree is laid out like an installation, so plug-ins are found the same way in both.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# Goes before a program, such as Octave, that loads Weft and was not built with AddressSanitizer. The sanitizer's
# runtime must come first, and must find C++'s exceptions when it starts. Leaks would be mostly the host's.
set(WEFT_HOST_LAUNCHER "")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(WEFT_HOST_LAUNCHER env LD_PRELOAD=${runtime}:libstdc++.so.6 LSAN_OPTIONS=detect_leaks=0)
endif()

add_custom_target(weft-plugins)
# Everything that `cmake --install` copies.
add_custom_target(weft-installed)
add_dependencies(weft-installed weft weft-plugins)

# Adds those folders, among the patterns, that have a CMakeLists.txt.
function(weft_add_subdirectories)
  list(TRANSFORM ARGN APPEND /CMakeLists.txt OUTPUT_VARIABLE patterns)
  file(GLOB lists CONFIGURE_DEPENDS ${patterns})
  get_directory_property(added SUBDIRECTORIES)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    if(NOT folder IN_LIST added)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# Warnings, and strict arithmetic so that host code agrees with kernels.
function(weft_configure target)
  # CMake refuses a C++ feature in a project that has only enabled C.
  target_compile_features(${target} PUBLIC $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${WEFT_WARNINGS_AS_ERRORS}>:-Werror>>)
endfunction()

# For code that uses the private headers under src/.
function(weft_use_internals target)
  weft_configure(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PRIVATE fmt::fmt Threads::Threads)
endfunction()

# ccache needs the first. With the second, a file that has flags of its own just reads the headers.
set(WEFT_PRECOMPILED_OPTIONS "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess;-Wno-error=invalid-pch>")

# Precompiles the common standard headers, and any others that are named, as in `<llvm/IR/IRBuilder.h>`.
# That halves the time for a typical file, and pays from about six files. Name none of Weft's own headers:
# they change too often.
function(weft_precompile target)
  set(headers <algorithm> <array> <complex> <functional> <map> <memory> <mutex> <numeric> <optional> <ranges>
    <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
  list(TRANSFORM headers REPLACE "^<(.*)>$" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
  target_compile_options(${target} PRIVATE ${WEFT_PRECOMPILED_OPTIONS})
endfunction()

# The back end `kind` as the target weft-KIND. It exports one symbol, so its LLVM meets no other.
function(weft_add_plugin kind)
  set(target weft-${kind})
  add_library(${target} MODULE ${ARGN})
  weft_use_internals(${target})
  target_link_libraries(${target} PRIVATE weft)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/plugin.map LINKER:--gc-sections LINKER:--no-undefined
    LINKER:--build-id)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft INSTALL_RPATH "$ORIGIN/..")
  add_dependencies(weft-plugins ${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft)
endfunction()

# Installs a program so that it finds the library wherever the installation is moved.
function(weft_install_program target)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
  add_dependencies(weft-installed ${target})
  install(TARGETS ${target})
endfunction()
