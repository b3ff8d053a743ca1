# Reference figures for the penalized spline, from mgcv with the ridge penalty given through paraPen.
# Run from the repository's root: Rscript tests/reference/splines.R
suppressMessages(library(mgcv))

reference <- function(x, y, degree, lams) {
  distinct <- unique(x)
  count <- min(length(distinct) %/% 4, 35)
  knots <- unname(quantile(distinct, (seq_len(count) + 1) / (count + 2)))
  unit <- function(values) (values - min(x)) / diff(range(x))
  columns <- function(at) list(
    P = outer(unit(at), seq_len(degree), "^"),
    Z = pmax(outer(unit(at), unit(knots), "-"), 0)^degree
  )
  # The ends lie past the data, where the end pieces continue.
  new_x <- min(x) + diff(range(x)) * seq(-0.02, 1.02, length.out = 9)
  fit_at <- function(lam) {
    gam(y ~ P + Z, data = c(list(y = y), columns(x)), paraPen = list(Z = list(diag(count), sp = lam)))
  }
  figures <- function(lam) {
    fit <- fit_at(lam)
    predicted <- predict(fit, columns(new_x), se.fit = TRUE)
    list(
      lam = lam, df = sum(fit$edf), gcv = unname(fit$gcv.ubre) * length(y), sigma = sqrt(fit$sig2),
      fitted = as.vector(fitted(fit)), predicted = as.vector(predicted$fit), se = as.vector(predicted$se.fit)
    )
  }
  # mgcv's own search is local and stops early, so its GCV score is scanned and then minimised tightly.
  score <- function(log_lam) fit_at(10^log_lam)$gcv.ubre
  grid <- seq(-10, 1, by = 0.25)
  near <- grid[which.min(sapply(grid, score))]
  best <- 10^optimize(score, near + c(-0.25, 0.25), tol = 1e-9)$minimum
  list(x = x, y = y, degree = degree, knots = knots, new_x = new_x, given = lapply(lams, figures), best = figures(best))
}

set.seed(1)
noisy <- function(x) round(sin(x) + 2 * exp(-4 * (x - 6)^2) + rnorm(length(x), sd = 0.2), 4)
spreads <- list(even = seq(2, 10, length.out = 65), uneven = round(2 + 8 * rbeta(80, 1.5, 2), 1))
cases <- list()
for (name in names(spreads)) for (degree in 1:3) {
  x <- spreads[[name]]
  cases[[paste0(name, "-degree-", degree)]] <- reference(x, noisy(x), degree, c(1e-2, 1e-6))
}
versions <- list(R = as.character(getRversion()), mgcv = packageDescription("mgcv")$Version)
jsonlite::write_json(list(versions = versions, cases = cases), "tests/reference/splines.json", digits = 11, auto_unbox = TRUE)
