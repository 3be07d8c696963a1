weft_add_test(interop-test SOURCES borrow_test.cpp foreign_test.cpp SIMULATED_EXCEPT Adopt.Keeps*)

if(TARGET weft-opencl)
  find_package(OpenCL 1.2 REQUIRED)
  weft_add_test(interop-opencl-test SOURCES opencl_test.cpp DEVICES opencl NOT_CUDA LIBRARIES OpenCL::OpenCL)
  target_compile_definitions(interop-opencl-test PRIVATE CL_TARGET_OPENCL_VERSION=120)
endif()

if(TARGET weft-thrust-openmp AND TARGET weft-cpu)
  add_test(NAME example-thrust.cpu COMMAND weft-example-thrust-openmp)
  set_tests_properties(example-thrust.cpu PROPERTIES ENVIRONMENT WEFT_DEVICE=cpu LABELS cpu)
  weft_add_test(interop-thrust-test SOURCES thrust_test.cpp DEVICES cpu LIBRARIES weft-thrust-openmp)
  # Thrust's own device_reference binds a reference to a null pointer.
  set_source_files_properties(thrust_test.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=null)
endif()

if(TARGET weft-mock-driver)
  weft_add_test(interop-cuda-host-test SOURCES cuda_test.cpp DEVICES cuda LIBRARIES weft-mock-driver)
endif()

if(TARGET weft-cuda-examples AND TARGET weft-cpu)
  add_test(NAME example-complex-kernel.cpu COMMAND weft-example-complex-kernel)
  set_tests_properties(example-complex-kernel.cpu PROPERTIES ENVIRONMENT WEFT_DEVICE=cpu LABELS cpu
    PASS_REGULAR_EXPRESSION "cuda_stream: the device is cpu, not cuda")
endif()
