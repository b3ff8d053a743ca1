# Read a problem and its splits as JSON, and print the held-out squared errors of pfr and PLS.
suppressMessages({library(jsonlite); library(refund); library(pls)})
request <- fromJSON(file("stdin"))
values <- request$values
y <- request$y
grid <- request$grid
set.seed(1)

errors <- function(test) {
  train <- list(y = y[!test], X = values[!test, ])
  new <- list(X = values[test, , drop = FALSE])
  k <- min(30, ncol(values) - 1, sum(!test) - 2)
  smooth <- pfr(y ~ lf(X, argvals = grid, k = k, bs = "ps"), data = train, method = "REML")
  partial <- plsr(y ~ X, ncomp = min(20, ncol(values), sum(!test) %/% 2), data = train, validation = "CV")
  count <- which.min(partial$validation$PRESS)
  c(pfr = sum((predict(smooth, new) - y[test])^2), pls = sum((predict(partial, new, count) - y[test])^2))
}
totals <- 0
for (row in seq_len(nrow(request$splits))) {
  folds <- request$splits[row, ]
  for (fold in unique(folds)) totals <- totals + errors(folds == fold)
}
cat(toJSON(as.list(totals / length(request$splits)), digits = NA, auto_unbox = TRUE))
