# Reads [{x, y}, ...] as JSON on standard input; writes mgcv's version and its adaptive smoother's fitted values.
suppressMessages(library(mgcv))
samples <- jsonlite::fromJSON(file("stdin"), simplifyDataFrame = FALSE)
fits <- lapply(samples, function(sample) {
  as.vector(fitted(gam(y ~ s(x, bs = "ad", k = 40), data = sample, method = "REML")))
})
cat(jsonlite::toJSON(list(version = packageDescription("mgcv")$Version, fits = fits), digits = 10, auto_unbox = TRUE))
