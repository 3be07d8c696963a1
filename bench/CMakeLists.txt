add_library(weft-workloads STATIC workloads.cpp)
weft_configure(weft-workloads)
target_include_directories(weft-workloads PUBLIC .)
target_link_libraries(weft-workloads PUBLIC weft)

if(TARGET weft-openblas AND TARGET weft-fftw)
  add_executable(weft-bench-libraries libraries.cpp)
  weft_configure(weft-bench-libraries)
  target_include_directories(weft-bench-libraries SYSTEM PRIVATE
    ${WEFT_OPENBLAS_INCLUDE_DIR} ${WEFT_LAPACKE_INCLUDE_DIR} ${WEFT_FFTW_INCLUDE_DIR})
  target_link_libraries(weft-bench-libraries PRIVATE weft fmt::fmt openblas lapacke fftw3_threads fftw3)
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenMP_FOUND)
  message(STATUS "Skipping the benchmark: it needs OpenMP")
  return()
endif()

add_executable(weft-bench main.cpp)
weft_configure(weft-bench)
target_link_libraries(weft-bench PRIVATE weft-workloads fmt::fmt)

# The loops get none of Weft's own options, which would forbid fused multiply-add.
function(weft_add_loops build)
  set(options -O3 -march=native -fopenmp ${ARGN})
  add_executable(weft-bench-${build} native.cpp)
  target_compile_features(weft-bench-${build} PRIVATE cxx_std_20)
  target_compile_options(weft-bench-${build} PRIVATE ${options})
  target_link_options(weft-bench-${build} PRIVATE ${options})
  add_dependencies(weft-bench weft-bench-${build})
endfunction()
weft_add_loops(strict)
weft_add_loops(fast -ffast-math)
