# One line makes Rcpp find Weft, and C++ then sees the devices that R sees.
library(weft)
Rcpp::sourceCpp(code = "
  // [[Rcpp::depends(weft)]]
  #include <weft/rcpp.h>

  // [[Rcpp::export]]
  std::vector<std::string> device_ids() {
    std::vector<std::string> ids;
    for (const weft::Device& device : weft::devices()) ids.push_back(device.id());
    return ids;
  }
")
cat("the same devices:", identical(device_ids(), weft_devices()$id), "\n")

# Prints:
#   the same devices: TRUE
