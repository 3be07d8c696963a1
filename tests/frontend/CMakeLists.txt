weft_add_test(frontend-test SOURCES control_test.cpp retracing_test.cpp DEVICES reference cpu)
