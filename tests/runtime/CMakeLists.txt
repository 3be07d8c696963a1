weft_add_test(launch-test SOURCES launch_test.cpp)
