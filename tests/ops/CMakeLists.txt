weft_add_test(ops-test SOURCES algorithm_test.cpp random_test.cpp)
