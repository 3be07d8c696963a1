# Rscript run.R NAME...: runs those files of this folder, from within it.
source("support.R")
for (name in commandArgs(trailingOnly = TRUE)) source(paste0(name, ".R"), local = new.env())
cat(checks - failures, "of", checks, "checks passed\n")
quit(status = if (failures > 0L || checks == 0L) 1L else 0L)
