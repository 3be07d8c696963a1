weft_add_test(explain-test SOURCES explain_test.cpp DEVICES cpu opencl)
