# The installed package needs nothing of the folders CHECKOUT and BUILD. check-package runs this.

folders <- Sys.getenv(c("CHECKOUT", "BUILD"))
expect(all(dir.exists(folders)))
names_sources <- function(bytes) any(lengths(lapply(paste0(folders, "/"), grepRaw, bytes, fixed = TRUE)) > 0L)

expect(identical(as.vector(arrayfun(function(v) if (v > 1) v * 2 else 0, c(1, 2))), c(0, 4)))
expect(abs(det(weft_array(diag(2) * 3)) - 9) < 1e-12)

# Listing the devices loads every back end.
expect("cpu" %in% weft_devices()$id)
home <- normalizePath(find.package("weft"))
mapped <- unique(sub("^[^/]*", "", readLines("/proc/self/maps")))
expect(file.path(home, "libs", "weft.so") %in% mapped && any(grepl("libweft-cpu", mapped)))
for (file in mapped) report(!names_sources(charToRaw(file)), file, "is mapped")

# gzfile also reads what is not compressed. R's databases of code and help are compressed entry by entry.
for (file in list.files(home, recursive = TRUE, full.names = TRUE, all.files = TRUE)) {
  if (endsWith(file, ".rdb")) {
    entries <- new.env()
    lazyLoad(sub("\\.rdb$", "", file), entries)
    bytes <- serialize(as.list(entries, all.names = TRUE), NULL)
  } else {
    connection <- gzfile(file, "rb")
    bytes <- readBin(connection, "raw", 1e8)
    close(connection)
  }
  report(!names_sources(c(charToRaw(normalizePath(file)), bytes)), file, "names the checkout or the build")
}
