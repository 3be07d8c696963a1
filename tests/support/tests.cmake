option(WEFT_TEST_CUDA "Run the tests of opencl on cuda too, which needs a GPU" OFF)

# ctest reads its default time limit from this file, so every test has one, however it is registered. The limit is
# only there to end a hang. A test's TIMEOUT property overrides it, and `./dev test --full` passes a longer one.
set(seconds 1800)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(seconds 7200)
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/DartConfiguration.tcl CONTENT "TimeOut: ${seconds}\n")

# Tests on opencl leave their kernels' sources here, and tests/gpu compiles the CUDA forms.
set(WEFT_KERNEL_SOURCES ${PROJECT_BINARY_DIR}/kernel-sources)
# PoCL then compiles each kernel once, rather than again for each group size.
set(WEFT_OPENCL_TEST_ENVIRONMENT WEFT_SOURCE_DIR=${WEFT_KERNEL_SOURCES}
  POCL_WORK_GROUP_SPECIALIZATION=0 POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
# Holds de_DE, a locale with decimal commas, which the system need not have installed. tests/hazards builds it.
set(WEFT_LOCALES ${PROJECT_BINARY_DIR}/tests/hazards/locales)
# Octave's and R's tests neither read nor fill the user's caches.
set(WEFT_HOST_TEST_ENVIRONMENT WEFT_LOCALES=${WEFT_LOCALES}
  WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
# The executables that tools/gpu-bundle takes. Its property NAMES lists them.
add_custom_target(weft-gpu-tests)

find_program(WEFT_OCLGRIND oclgrind)
# Runs a command's quick cases with Oclgrind as the opencl device. A stray access fails it too.
function(weft_add_simulated_test name)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/simulate ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "WEFT_SOURCE_DIR=${WEFT_KERNEL_SOURCES};WEFT_TEST_FULL=0"
    LABELS opencl FIXTURES_REQUIRED no-sources FIXTURES_SETUP sources)
endfunction()

# A second OpenCL compiler, for full runs: the configuration `full` of ctest.
if(TARGET weft-opencl AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(WEFT_INTEL_OPENCL ${PROJECT_SOURCE_DIR}/tests/support/intel-opencl ${PROJECT_BINARY_DIR}/intel-opencl)
  add_test(NAME intel-opencl.install CONFIGURATIONS full COMMAND ${WEFT_INTEL_OPENCL})
  set_tests_properties(intel-opencl.install PROPERTIES LABELS intel FIXTURES_SETUP intel)
endif()

# Runs a command on the emulated CUDA device. tests/emulator writes it.
set(WEFT_EMULATE_CUDA ${PROJECT_BINARY_DIR}/tests/emulator/emulate-cuda)
# The emulator switches stacks and catches faults, which the sanitizers would have to be told of.
if(TARGET weft-cuda AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(WEFT_TESTS_EMULATE_CUDA ON)
endif()

# weft_add_emulated_test(NAME [FULL] command...)
# Registers NAME.emulated, which runs the command on the emulated CUDA device; with FULL, only in a full run.
function(weft_add_emulated_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg FULL "" "")
  if(arg_FULL)
    set(when CONFIGURATIONS full)
  endif()
  if(WEFT_TESTS_EMULATE_CUDA)
    add_test(NAME ${name}.emulated ${when} COMMAND ${WEFT_EMULATE_CUDA} ${arg_UNPARSED_ARGUMENTS})
    set_tests_properties(${name}.emulated PROPERTIES
      ENVIRONMENT "WEFT_DEVICE=cuda;${WEFT_HOST_TEST_ENVIRONMENT}" LABELS emulated)
  endif()
endfunction()

# A new kernel takes the emulator a fifth of a second, so a quick run has only these cases of each suite. They
# need none of NVIDIA's libraries but NVRTC, unless they are linalg-test's.
set(WEFT_EMULATED_gpu-test -*Beyond32Bits)
set(WEFT_EMULATED_launch-test -*Cancelled*)
set(WEFT_EMULATED_interop-test *)
set(WEFT_EMULATED_explain-test *)
set(WEFT_EMULATED_timer-test *)
set(WEFT_EMULATED_random-test *)
set(WEFT_EMULATED_ops-test *)
set(WEFT_EMULATED_hazard-test *)
set(WEFT_EMULATED_array-test "Arrayfun.*:ControlFlow.*:Bounds.*:Broadcasting.*:Indexing.*:ElementAccess.*:Fusion.*:\
Scan.*:Scatter.*:Sort.IsStable*:Reductions.*:Permute.*:Wait.*:Threads.*:Devices.*")
set(WEFT_EMULATED_linalg-test Matmul.Broadcasts*:Solve.Is*:Lu.*:Qr.Has*:Svd.Rebuilds*:Eigen.*:Fourier.Half*)

# Registers a suite's runs on the emulator and on Intel's OpenCL.
function(weft_add_further_devices name)
  # The error bounds of NVIDIA's math functions need hardware, and linear algebra needs its plug-ins.
  if(WEFT_TESTS_EMULATE_CUDA AND NOT name STREQUAL "ulp-test"
     AND (NOT name STREQUAL "linalg-test" OR (TARGET weft-cusolver AND TARGET weft-cufft)))
    if(DEFINED WEFT_EMULATED_${name})
      weft_add_emulated_test(${name} $<TARGET_FILE:${name}>)
      set_property(TEST ${name}.emulated APPEND PROPERTY ENVIRONMENT WEFT_TEST_QUICK_FILTER=${WEFT_EMULATED_${name}})
    else()
      weft_add_emulated_test(${name} FULL $<TARGET_FILE:${name}>)
    endif()
  endif()
  if(WEFT_INTEL_OPENCL)
    add_test(NAME ${name}.intel CONFIGURATIONS full COMMAND ${WEFT_INTEL_OPENCL} $<TARGET_FILE:${name}>)
    set_tests_properties(${name}.intel PROPERTIES ENVIRONMENT WEFT_TEST_FULL=0 LABELS intel FIXTURES_REQUIRED intel)
  endif()
endfunction()

# weft_add_test(NAME SOURCES files... [DEVICES ids...] [SINGLE_THREAD] [NOT_CUDA] [LIBRARIES targets...]
#               [SIMULATED_EXCEPT patterns...])
#
# Builds the executable NAME, which may use the private headers, and registers it as NAME.DEVICE for each
# device whose back end is built. The tests run on Device::current(). DEVICES defaults to reference, cpu and
# opencl. SINGLE_THREAD adds NAME.cpu-1, with WEFT_THREADS=1. What runs on opencl is meant for cuda too, unless
# NOT_CUDA is given, and so also gets NAME.emulated and NAME.intel.
#
# PoCL takes a quarter of a second to compile a kernel. Oclgrind takes a hundredth, but interprets it, on one thread
# at a time. So with SIMULATED_EXCEPT, NAME.oclgrind runs the tests that match none of the GoogleTest patterns, and
# NAME.opencl those that do: the ones with large arrays or several threads. A full run gives NAME.opencl all of them.
function(weft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SINGLE_THREAD;NOT_CUDA" "" "SOURCES;DEVICES;LIBRARIES;SIMULATED_EXCEPT")
  if(NOT arg_DEVICES)
    set(arg_DEVICES reference cpu opencl)
  endif()
  add_executable(${name} ${arg_SOURCES})
  weft_use_internals(${name})
  target_precompile_headers(${name} REUSE_FROM weft-test-support)
  target_compile_options(${name} PRIVATE ${WEFT_PRECOMPILED_OPTIONS})
  target_link_libraries(${name} PRIVATE weft-test-support ${arg_LIBRARIES})
  if("opencl" IN_LIST arg_DEVICES AND NOT arg_NOT_CUDA)
    add_dependencies(weft-gpu-tests ${name})
    set_property(TARGET weft-gpu-tests APPEND PROPERTY NAMES ${name})
    weft_add_further_devices(${name})
    if(WEFT_TEST_CUDA)
      list(APPEND arg_DEVICES cuda)
    endif()
  endif()
  foreach(device IN LISTS arg_DEVICES)
    if(device STREQUAL "reference" OR TARGET weft-${device})
      add_test(NAME ${name}.${device} COMMAND ${name})
      set_tests_properties(${name}.${device} PROPERTIES ENVIRONMENT WEFT_DEVICE=${device} LABELS ${device})
    endif()
  endforeach()
  if(TEST ${name}.opencl)
    set_property(TEST ${name}.opencl APPEND PROPERTY ENVIRONMENT ${WEFT_OPENCL_TEST_ENVIRONMENT})
    set_tests_properties(${name}.opencl PROPERTIES FIXTURES_REQUIRED no-sources FIXTURES_SETUP sources)
    if(arg_SIMULATED_EXCEPT AND WEFT_OCLGRIND)
      list(JOIN arg_SIMULATED_EXCEPT : filter)
      weft_add_simulated_test(${name}.oclgrind $<TARGET_FILE:${name}> --gtest_filter=-${filter})
      set_property(TEST ${name}.opencl APPEND PROPERTY ENVIRONMENT WEFT_TEST_QUICK_FILTER=${filter})
    endif()
  endif()
  if(arg_SINGLE_THREAD AND TARGET weft-cpu)
    add_test(NAME ${name}.cpu-1 COMMAND ${name})
    set_tests_properties(${name}.cpu-1 PROPERTIES ENVIRONMENT "WEFT_DEVICE=cpu;WEFT_THREADS=1" LABELS cpu)
  endif()
endfunction()
