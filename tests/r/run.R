# Rscript run.R NAME...: runs those files of this folder, from within it. Those after --full are left to a full run.
source("support.R")
for (name in commandArgs(trailingOnly = TRUE)) {
  if (name == "--full") if (full_run) next else break
  set.seed(1)
  source(paste0(name, ".R"), local = new.env())
}
cat(checks - failures, "of", checks, "checks passed\n")
quit(status = if (failures > 0L || checks == 0L) 1L else 0L)
