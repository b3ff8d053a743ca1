# fda's tperm.fd on samples of two groups, given as coefficients of cubic B-splines on [0, 1]. JSON in, JSON out.
request <- jsonlite::fromJSON(file("stdin"), simplifyDataFrame = FALSE)
suppressMessages(library(fda))
set.seed(1)

tested <- function(sample) {
  basis <- create.bspline.basis(c(0, 1), ncol(sample$coefficients))
  group <- function(code) fd(t(sample$coefficients[sample$codes == code, ]), basis)
  spent <- system.time(test <- tperm.fd(group(0), group(1), plotres = FALSE), gcFirst = FALSE)
  list(p = test$pval, seconds = spent[["user.self"]] + spent[["sys.self"]])
}

cat(jsonlite::toJSON(lapply(request, tested), digits = NA, auto_unbox = TRUE))
