"""One module for each rule of the workflow: `run(job)` reads, calls the library and writes."""
