# The target weft-gpu-bundle builds all that tools/gpu-bundle copies.
find_program(WEFT_NVCC nvcc HINTS ${WEFT_CUDA_INCLUDE_DIR}/../bin)
find_library(WEFT_CUDART libcudart_static.a HINTS ${WEFT_CUDA_INCLUDE_DIR}/.. PATH_SUFFIXES lib64 lib)
if(NOT TARGET weft-cuda OR NOT TARGET weft-command OR NOT WEFT_NVCC OR NOT WEFT_CUDART
   OR NOT TARGET weft-cusolver OR NOT TARGET weft-cufft OR NOT WEFT_BUILD_TESTS OR NOT WEFT_BUILD_EXAMPLES)
  message(STATUS "Skipping the GPU bundle: it needs nvcc, the cuda back end with its libraries, the tests and the benchmarks")
  return()
endif()

# One file does not justify enabling CMake's CUDA language, whose detection slows every configure.
# GPUs other than sm_90 compile the PTX when they load it.
add_custom_command(OUTPUT peers.o DEPFILE peers.d DEPENDS peers.cu VERBATIM
  COMMAND ${WEFT_NVCC} -std=c++20 -O2 --fmad=false -Xcompiler=-fPIC --gpu-architecture=compute_75
          --gpu-code=compute_75,sm_90 -I${PROJECT_SOURCE_DIR}/bench -MD -MF peers.d
          -c ${CMAKE_CURRENT_SOURCE_DIR}/peers.cu -o ${CMAKE_CURRENT_BINARY_DIR}/peers.o)
add_executable(weft-gpu-bench bench.cpp ${CMAKE_CURRENT_BINARY_DIR}/peers.o)
weft_configure(weft-gpu-bench)
target_link_libraries(weft-gpu-bench PRIVATE weft-workloads fmt::fmt ${WEFT_CUDART} Threads::Threads rt ${CMAKE_DL_LIBS})

add_custom_target(weft-gpu-bundle)
add_dependencies(weft-gpu-bundle weft-cuda weft-cusolver weft-cufft weft-cub weft-command weft-gpu-bench weft-gpu-tests
  weft-cuda-examples)
if(TARGET weft-octave)
  add_dependencies(weft-gpu-bundle weft-octave)
endif()
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/gpu-tests.txt CONTENT "$<JOIN:$<TARGET_PROPERTY:weft-gpu-tests,NAMES>,\n>\n")
