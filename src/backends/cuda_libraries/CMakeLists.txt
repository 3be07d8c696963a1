if(NOT TARGET weft-cuda)
  return()
endif()
cmake_path(GET WEFT_NVRTC_LIBRARY PARENT_PATH toolkit_libraries)

# The plug-in KIND, from KIND.cpp, on these libraries of the toolkit.
function(weft_add_cuda_library kind)
  set(libraries)
  foreach(name IN LISTS ARGN)
    find_library(WEFT_${name}_LIBRARY ${name} HINTS ${toolkit_libraries} NO_DEFAULT_PATH)
    list(APPEND libraries ${WEFT_${name}_LIBRARY})
  endforeach()
  if(libraries MATCHES NOTFOUND)
    message(STATUS "Skipping the ${kind} plug-in: the CUDA toolkit lacks one of ${ARGN}")
    return()
  endif()
  weft_add_plugin(${kind} ${kind}.cpp)
  target_include_directories(weft-${kind} SYSTEM PRIVATE ${WEFT_CUDA_INCLUDE_DIR})
  target_link_libraries(weft-${kind} PRIVATE ${libraries})
  set_property(TARGET weft-${kind} APPEND PROPERTY INSTALL_RPATH ${toolkit_libraries})
endfunction()

weft_add_cuda_library(cusolver cusolver cublas)
weft_add_cuda_library(cufft cufft)

find_program(WEFT_NVCC nvcc HINTS ${WEFT_CUDA_INCLUDE_DIR}/../bin)
find_library(WEFT_CUDART_STATIC cudart_static HINTS ${toolkit_libraries} NO_DEFAULT_PATH)
if(NOT WEFT_NVCC OR NOT WEFT_CUDART_STATIC)
  message(STATUS "Skipping the cub plug-in, which needs nvcc: sorts on CUDA will use Weft's slower kernels")
  return()
endif()
# PTX for the oldest GPU, which the driver compiles for the one at hand.
add_custom_command(OUTPUT radix_sort.o DEPENDS radix_sort.cu radix_sort.h
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${WEFT_NVCC} -std=c++20 -O2 -Xcompiler=-fPIC -Werror=all-warnings
    -gencode=arch=compute_75,code=compute_75 -c ${CMAKE_CURRENT_SOURCE_DIR}/radix_sort.cu -o radix_sort.o)
weft_add_plugin(cub cub.cpp ${CMAKE_CURRENT_BINARY_DIR}/radix_sort.o)
target_link_libraries(weft-cub PRIVATE ${WEFT_CUDART_STATIC} ${CMAKE_DL_LIBS} rt)
