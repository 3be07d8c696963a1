weft_add_test(random-test SOURCES random_test.cpp SINGLE_THREAD LIBRARIES weft-test-programs)
weft_add_test(ir-test SOURCES interpreter_test.cpp analysis_test.cpp simplify_test.cpp restructure_test.cpp
  selection_test.cpp spelling_test.cpp DEVICES reference LIBRARIES weft-test-programs)
