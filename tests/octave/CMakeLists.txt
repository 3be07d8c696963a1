if(NOT TARGET weft-octave OR NOT TARGET weft-cpu)
  return()
endif()

set(octave ${WEFT_HOST_LAUNCHER} ${OCTAVE_CLI} --quiet --norc --no-history --path ${PROJECT_BINARY_DIR}/octave
  --path ${CMAKE_CURRENT_SOURCE_DIR}/support --eval)

function(add_octave_test name device code)
  add_test(NAME octave-${name}.${device} COMMAND ${octave} "${code}")
  set_tests_properties(octave-${name}.${device} PROPERTIES
    ENVIRONMENT "WEFT_DEVICE=${device};${WEFT_HOST_TEST_ENVIRONMENT}" LABELS ${device})
endfunction()

add_octave_test(functions cpu "run_cases('fun_*')")
add_octave_test(arrays cpu "run_cases('array_*')")
add_octave_test(binding cpu "run_tests values fallback files devices manual")
add_octave_test(arrayfun cpu "run_tests arrayfun repeats errors language")
add_octave_test(lookups cpu "run_tests lookups")
add_octave_test(paths cpu "run_tests paths")
add_octave_test(names cpu "run_tests names packages")
add_octave_test(depth reference "run_tests depth")
add_octave_test(explain cpu "run_tests explain spelling")
add_octave_test(audit cpu "run_tests audit")
add_octave_test(process cpu "run_tests process cache long")
add_octave_test(differential cpu differential)
add_octave_test(differential-packages reference "differential([], [], {'statistics', 'image'})")
add_octave_test(random reference "random_functions(200)")
add_octave_test(random cpu "random_functions(50)")
add_octave_test(steps reference "random_steps(150)")
add_octave_test(steps cpu "run_tests('steps'), random_steps(12)")
add_octave_test(builtins cpu "run_tests builtins linalg")
add_octave_test(mex cpu "run_tests mexcuda mxgpu")
if(TARGET weft-mock-driver AND WEFT_NVCC)
  add_octave_test(mex-nvcc cpu "run_tests mexcuda_nvcc")
  cmake_path(SET toolkit NORMALIZE ${WEFT_NVCC}/../..)
  set_property(TEST octave-mex-nvcc.cpu APPEND PROPERTY
    ENVIRONMENT CUDA_HOME=${toolkit} WEFT_MOCK_DRIVER=$<TARGET_FILE_DIR:weft-mock-driver>)
endif()
add_octave_test(hazards cpu "run_tests hazards")
if(TARGET weft-opencl)
  weft_add_simulated_test(octave-hazards.oclgrind ${octave} "run_tests hazards")
  set_property(TEST octave-hazards.oclgrind APPEND PROPERTY ENVIRONMENT WEFT_LOCALES=${WEFT_LOCALES})
  add_octave_test(process opencl "run_tests driver long --full cache")
  add_octave_test(sample opencl "run_cases('*', 12)")
  add_octave_test(differential opencl differential)
endif()

weft_add_emulated_test(octave-functions ${octave} "run_cases('fun_*', 6)")
if(TARGET weft-mock-cusolver AND TARGET weft-mock-cufft)
  weft_add_emulated_test(octave-arrays ${octave} "run_cases('array_*', 10)")
  weft_add_emulated_test(octave-builtins FULL ${octave} "run_tests builtins linalg")
  weft_add_emulated_test(octave-hazards FULL ${octave} "run_tests hazards")
endif()

# The benchmarks' kernels, as an H100 would get them. The mock driver runs none.
if(TARGET cuda-forms-test)
  set(sources WEFT_SOURCE_DIR=${CMAKE_CURRENT_BINARY_DIR}/workload-sources)
  add_octave_test(workloads cuda "run_tests workloads")
  set_property(TEST octave-workloads.cuda APPEND PROPERTY
    ENVIRONMENT ${sources} LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/gpu/mock)
  set_property(TEST octave-workloads.cuda PROPERTY FIXTURES_SETUP workload-sources)
  add_test(NAME octave-workloads.ptxas
    COMMAND cuda-forms-test --gtest_filter=*NeedNoLocalMemory --gtest_also_run_disabled_tests)
  set_tests_properties(octave-workloads.ptxas PROPERTIES ENVIRONMENT ${sources} FIXTURES_REQUIRED workload-sources)
endif()

add_test(NAME octave-package.build
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target weft-octave-package)
add_octave_test(package cpu "run_tests package")
set_tests_properties(octave-package.build PROPERTIES FIXTURES_SETUP octave-package LABELS cpu RUN_SERIAL ON)
set_property(TEST octave-package.cpu PROPERTY FIXTURES_REQUIRED octave-package)
set_property(TEST octave-package.cpu APPEND PROPERTY
  ENVIRONMENT WEFT_TARBALL=${PROJECT_BINARY_DIR}/weft-${PROJECT_VERSION}.tar.gz)
