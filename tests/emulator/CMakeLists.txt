if(NOT TARGET weft-cuda)
  return()
endif()

# Everything that the script needs.
add_custom_target(weft-emulator)
add_dependencies(weft-emulator weft-plugins)

# The driver has a folder to itself, for the tests that only record launches.
set(driver_folder ${PROJECT_BINARY_DIR}/tests/gpu/mock)
set(toolkit_folder ${CMAKE_CURRENT_BINARY_DIR}/toolkit/lib64)
configure_file(emulate-cuda.in ${WEFT_EMULATE_CUDA} @ONLY)

# Builds libNAME.so.VERSION as the target weft-mock-NAME.
function(weft_add_stand_in name version)
  set(target weft-mock-${name})
  add_library(${target} SHARED ${ARGN})
  weft_use_internals(${target})
  target_compile_options(${target} PRIVATE -O1)
  target_include_directories(${target} PRIVATE ..)
  target_include_directories(${target} SYSTEM PUBLIC ${WEFT_CUDA_INCLUDE_DIR})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${toolkit_folder})
  add_dependencies(weft-emulator ${target})
endfunction()

weft_add_stand_in(driver 1 cubin.cpp driver.cpp host_build.cpp memory.cpp modules.cpp streams.cpp threads.cpp)
set_target_properties(weft-mock-driver PROPERTIES OUTPUT_NAME cuda LIBRARY_OUTPUT_DIRECTORY ${driver_folder})
target_compile_definitions(weft-mock-driver PRIVATE
  WEFT_HOST_COMPILER="${CMAKE_CXX_COMPILER}" WEFT_EMULATOR_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
# A fortified longjmp refuses to change stacks.
target_compile_options(weft-mock-driver PRIVATE -U_FORTIFY_SOURCE)
target_link_libraries(weft-mock-driver PRIVATE ${CMAKE_DL_LIBS})

weft_add_stand_in(nvrtc 13 nvrtc.cpp)
target_compile_definitions(weft-mock-nvrtc PRIVATE WEFT_REAL_NVRTC="${WEFT_NVRTC_LIBRARY}")
target_link_libraries(weft-mock-nvrtc PRIVATE ${CMAKE_DL_LIBS})
cmake_path(GET WEFT_NVRTC_LIBRARY PARENT_PATH real_folder)
file(GLOB builtins RELATIVE ${real_folder} ${real_folder}/libnvrtc-builtins.so.*)
file(MAKE_DIRECTORY ${toolkit_folder})
foreach(file IN LISTS builtins)
  file(CREATE_LINK ${real_folder}/${file} ${toolkit_folder}/${file} SYMBOLIC)
endforeach()
