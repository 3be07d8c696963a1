if(NOT TARGET weft-cuda)
  return()
endif()
cmake_path(GET WEFT_NVRTC_LIBRARY PARENT_PATH toolkit_libraries)

# The plug-in KIND, from KIND.cpp, on these headers of the toolkit.
function(weft_add_cuda_library kind)
  set(folders)
  foreach(header IN LISTS ARGN ITEMS crt/host_defines.h)
    string(MAKE_C_IDENTIFIER WEFT_FOLDER_OF_${header} folder)
    # The wheels of CUDA 12 have a folder each.
    find_path(${folder} ${header} HINTS ${WEFT_CUDA_INCLUDE_DIR} ${WEFT_CUDA_INCLUDE_DIR}/../.. NO_DEFAULT_PATH
      PATH_SUFFIXES cublas/include cusolver/include cusparse/include cufft/include cuda_nvcc/include)
    if(NOT ${folder})
      message(STATUS "Skipping the ${kind} plug-in: the CUDA toolkit lacks ${header}")
      return()
    endif()
    list(APPEND folders ${${folder}})
  endforeach()
  weft_add_plugin(${kind} ${kind}.cpp)
  target_include_directories(weft-${kind} SYSTEM PRIVATE ${folders})
  target_link_libraries(weft-${kind} PRIVATE weft-cuda-loader)
endfunction()

weft_add_cuda_library(cusolver cusolverDn.h cublas_v2.h cusparse.h)
weft_add_cuda_library(cufft cufftXt.h)

find_program(WEFT_NVCC nvcc HINTS ${WEFT_CUDA_INCLUDE_DIR}/../bin)
find_library(WEFT_CUDART_STATIC cudart_static HINTS ${toolkit_libraries} NO_DEFAULT_PATH)
if(NOT WEFT_NVCC OR NOT WEFT_CUDART_STATIC)
  message(STATUS "Skipping the cub plug-in, which needs nvcc: sorts on CUDA will use Weft's slower kernels")
  return()
endif()

# A cubin also runs on the later GPUs of its major version, and the driver compiles the PTX for any others. Most of
# the time goes on CUB's templates, so each list shares one pass over them, and with it the first GPU's tuning.
execute_process(COMMAND ${WEFT_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
string(REGEX MATCHALL "sm_[0-9]+" known "${known}")
set(targets -gencode=arch=compute_90,code=compute_90)
foreach(group IN ITEMS "60;70" "75" "80" "90;100;120")
  list(GET group 0 first)
  foreach(architecture IN LISTS group)
    if(sm_${architecture} IN_LIST known)
      list(APPEND targets -gencode=arch=compute_${first},code=sm_${architecture})
    endif()
  endforeach()
endforeach()
add_custom_command(OUTPUT radix_sort.o DEPENDS radix_sort.cu radix_sort.h
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${WEFT_NVCC} -std=c++20 -O2 -Xcompiler=-fPIC -Werror=all-warnings
    -Wno-deprecated-gpu-targets -Xfatbin=-compress-all ${targets}
    -c ${CMAKE_CURRENT_SOURCE_DIR}/radix_sort.cu -o radix_sort.o)
weft_add_plugin(cub cub.cpp ${CMAKE_CURRENT_BINARY_DIR}/radix_sort.o)
target_link_libraries(weft-cub PRIVATE ${WEFT_CUDART_STATIC} ${CMAKE_DL_LIBS} rt)
