# Attractors of networks drawn from a PBN. Arguments: the model, and how many to draw.
# Prints the seconds taken, then each attractor found as its states' bits.
suppressMessages(library(BoolNet))
arguments <- commandArgs(trailingOnly = TRUE)
model <- loadNetwork(arguments[1])
set.seed(1)
found <- list()
seconds <- system.time(for (k in seq_len(as.integer(arguments[2]))) {
  chosen <- sapply(model$interactions, function(functions) {
    sample(length(functions), 1, prob = sapply(functions, `[[`, "probability"))
  })
  network <- chooseNetwork(model, chosen)
  network$fixed[] <- -1 # or BoolNet skips the states in which a constant gene has its other value
  found[[k]] <- getAttractors(network, returnTable = FALSE)
})[["user.self"]]
cat(seconds, "\n")
for (result in found) {
  for (k in seq_along(result$attractors)) {
    cat(apply(getAttractorSequence(result, k), 1, paste, collapse = ""), "\n")
  }
}
