if(TARGET weft-denoise)
  weft_add_test(demo-test SOURCES demo_test.cpp DEVICES cpu LIBRARIES weft-denoise-core)
  add_dependencies(demo-test weft-denoise)
endif()
