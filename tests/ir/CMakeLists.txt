weft_add_test(random-test SOURCES random_test.cpp SINGLE_THREAD LIBRARIES weft-test-programs)
