# As time_forest.c, for ranger.
suppressMessages(library(ranger))
arguments <- commandArgs(TRUE)
sizes <- as.integer(arguments[2:5])
n_columns <- sizes[1]
threads <- as.integer(Sys.getenv("OMP_NUM_THREADS"))
cells <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 4, size = 4),
                ncol = n_columns + 1, byrow = TRUE)
colnames(cells) <- paste0("x", seq_len(n_columns + 1))
training <- seq_len(sizes[2])
values <- cells[training, -(n_columns + 1)]
labels <- cells[, n_columns + 1]
now <- function() as.numeric(Sys.time())
fitting <- scoring <- Inf

for (i in seq_len(sizes[4])) {
  start <- now()
  forest <- ranger(x = values, y = factor(labels[training]), num.trees = sizes[3],
                   mtry = floor(log2(n_columns)) + 1, probability = TRUE, min.node.size = 1,
                   oob.error = FALSE, num.threads = threads, verbose = FALSE, seed = 1)
  middle <- now()
  predict(forest, values, num.threads = threads, verbose = FALSE)
  scoring <- min(scoring, now() - middle)
  fitting <- min(fitting, middle - start)
}
chances <- predict(forest, cells[-training, -(n_columns + 1)], verbose = FALSE)$predictions[, "1"]
cat(fitting, scoring, mean((chances - labels[-training])^2))
