find_library(WEFT_MPFR mpfr)
find_path(WEFT_MPFR_INCLUDE_DIR mpfr.h)
if(NOT WEFT_MPFR OR NOT WEFT_MPFR_INCLUDE_DIR OR NOT TARGET weft-openblas OR NOT TARGET weft-fftw)
  message(STATUS "Skipping the tests of audit: they need MPFR, OpenBLAS and FFTW")
  return()
endif()

weft_add_test(audit-test SOURCES audit_test.cpp planted_test.cpp DEVICES cpu LIBRARIES ${WEFT_MPFR})
target_include_directories(audit-test SYSTEM PRIVATE ${WEFT_MPFR_INCLUDE_DIR})
