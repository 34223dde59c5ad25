# DESeq2. Arguments: the counts, and for a test of the cohorts one 0 or 1 per sample.
# Prints the seconds taken, then each gene's stabilised values or, after a test, its fold change.
suppressMessages(library(DESeq2))
arguments <- commandArgs(trailingOnly = TRUE)
counts <- as.matrix(read.delim(arguments[1], row.names = 1, quote = ""))
stabilised <- function() vst(counts)
tested <- function() {
  cohorts <- data.frame(cohort = factor(strsplit(arguments[2], "")[[1]]))
  dataset <- DESeq(DESeqDataSetFromMatrix(counts, cohorts, ~cohort), quiet = TRUE)
  as.data.frame(results(dataset, independentFiltering = FALSE))["log2FoldChange"]
}
work <- if (length(arguments) == 1) stabilised else tested
table <- work() # the first run also loads methods
cat(system.time(work())[["user.self"]], "\n")
write.table(table, sep = "\t", col.names = FALSE, quote = FALSE)
