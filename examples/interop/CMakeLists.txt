# Thrust's OpenMP system, which the tests use too.
find_package(OpenMP QUIET COMPONENTS CXX)
find_path(WEFT_THRUST_INCLUDE_DIR thrust/system/omp/execution_policy.h)
if(OpenMP_FOUND AND WEFT_THRUST_INCLUDE_DIR)
  add_library(weft-thrust-openmp INTERFACE)
  target_include_directories(weft-thrust-openmp SYSTEM INTERFACE ${WEFT_THRUST_INCLUDE_DIR})
  target_compile_definitions(weft-thrust-openmp INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
  target_link_libraries(weft-thrust-openmp INTERFACE OpenMP::OpenMP_CXX)

  add_executable(weft-example-thrust-openmp with_thrust.cu)
  set_source_files_properties(with_thrust.cu PROPERTIES LANGUAGE CXX)
  weft_configure(weft-example-thrust-openmp)
  target_compile_options(weft-example-thrust-openmp PRIVATE -O0)
  target_link_libraries(weft-example-thrust-openmp PRIVATE weft::weft weft-thrust-openmp)
else()
  message(STATUS "Skipping the example of Thrust on the CPU: it needs Thrust and OpenMP")
endif()

if(NOT TARGET weft-cuda OR NOT WEFT_NVCC OR NOT WEFT_CUDART_STATIC)
  message(STATUS "Skipping the CUDA examples: they need nvcc and the cuda back end")
  return()
endif()

# The program weft-example-NAME. tools/gpu-bundle takes these.
add_custom_target(weft-cuda-examples)
function(weft_add_cuda_example name source)
  add_custom_command(OUTPUT ${name}.o DEPFILE ${name}.d DEPENDS ${source} VERBATIM
    COMMAND ${WEFT_NVCC} -std=c++20 -Xcompiler=-fPIC -Werror=all-warnings -gencode=arch=compute_75,code=compute_75
            -I${PROJECT_SOURCE_DIR}/include -MD -MF ${name}.d
            -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_executable(weft-example-${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  set_target_properties(weft-example-${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(weft-example-${name} PRIVATE weft::weft ${WEFT_CUDART_STATIC} Threads::Threads rt ${CMAKE_DL_LIBS})
  add_dependencies(weft-cuda-examples weft-example-${name})
endfunction()
weft_add_cuda_example(complex-kernel complex_kernel.cu)
weft_add_cuda_example(thrust-cuda with_thrust.cu)
