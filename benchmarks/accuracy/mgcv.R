# Reads {setups, samples: [{x, y, grid}, ...]} as JSON on standard input. Writes, for each sample and set-up,
# mgcv's curve on the grid, or null where mgcv fails.
suppressMessages(library(mgcv))
request <- jsonlite::fromJSON(file("stdin"), simplifyDataFrame = FALSE)

curve <- function(setup, sample) {
  data <- data.frame(x = sample$x, y = sample$y)
  grid <- data.frame(x = sample$grid)
  if (setup == "log x") {
    shift <- if (min(data$x) > 0) 0 else min(data$x[data$x > 0])
    data$x <- log(data$x + shift)
    grid$x <- log(grid$x + shift)
  }
  distinct <- length(unique(data$x))
  k <- min(distinct, if (setup == "large k") max(10, min(200, distinct %/% 2)) else 40)
  usual <- y ~ s(x, bs = "cr", k = k)
  fit <- switch(setup,
    ad = gam(y ~ s(x, bs = "ad", k = k), data = data, method = "REML"),
    gaulss = gam(list(usual, ~ s(x, bs = "cr")), data = data, family = gaulss()),
    scat = gam(usual, data = data, family = scat(), method = "REML"),
    "AR(1)" = gamm(usual, data = data, correlation = nlme::corAR1(), method = "REML")$gam,
    gam(usual, data = data, method = "REML")
  )
  as.matrix(predict(fit, grid))[, 1]
}

fits <- lapply(request$samples, function(sample) {
  sapply(request$setups, function(setup) {
    tryCatch(unname(suppressWarnings(curve(setup, sample))), error = function(error) NULL)
  }, simplify = FALSE)
})
cat(jsonlite::toJSON(fits, digits = 10, null = "null"))
