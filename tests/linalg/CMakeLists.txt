if(NOT TARGET weft-openblas OR NOT TARGET weft-fftw)
  return()
endif()
weft_add_test(linalg-test SOURCES matrix_test.cpp fourier_test.cpp)
