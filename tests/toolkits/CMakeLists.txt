if(TARGET weft-opencl AND TARGET weft-cpu)
  find_package(OpenCL 1.2 REQUIRED)
  weft_add_test(default-device-test SOURCES default_device_test.cpp DEVICES opencl NOT_CUDA
    LIBRARIES OpenCL::OpenCL ${CMAKE_DL_LIBS})
  target_link_options(default-device-test PRIVATE LINKER:--export-dynamic-symbol=clGetDeviceInfo)
endif()

find_package(Python3 COMPONENTS Interpreter)
if(NOT TARGET weft-mock-driver OR NOT TARGET weft-cpu OR NOT Python3_FOUND)
  return()
endif()

add_executable(toolkit-subject subject.cpp)
weft_use_internals(toolkit-subject)
target_link_libraries(toolkit-subject PRIVATE weft)
add_executable(toolkit-c-subject c_subject.c)
target_link_libraries(toolkit-c-subject PRIVATE weft)

add_library(weft-hollow-nvrtc MODULE hollow_nvrtc.cpp)
weft_configure(weft-hollow-nvrtc)
target_link_libraries(weft-hollow-nvrtc PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(weft-hollow-nvrtc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_toolkit_test name script)
  add_test(NAME toolkits.${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} -v)
  set(environment ${WEFT_HOST_TEST_ENVIRONMENT} WEFT_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER}
    WEFT_MOCK_DRIVER=$<TARGET_FILE_DIR:weft-mock-driver> WEFT_CUDA_HEADERS=${WEFT_CUDA_INCLUDE_DIR}
    WEFT_EMULATE_CUDA=${WEFT_EMULATE_CUDA})
  set_tests_properties(toolkits.${name} PROPERTIES ENVIRONMENT "${environment}" LABELS cuda)
endfunction()

add_toolkit_test(finding finding.py)
add_toolkit_test(fallback fallback.py)
# It downloads 2 GB, so only a full run has it.
add_toolkit_test(cuda-12 cuda_12.py)
set_tests_properties(toolkits.cuda-12 PROPERTIES SKIP_RETURN_CODE 77 FIXTURES_REQUIRED sources TIMEOUT 3600)
