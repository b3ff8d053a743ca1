# Real curves from R's packages, or refund's fpca.sc on curves with holes. JSON in, JSON out.
request <- jsonlite::fromJSON(file("stdin"), simplifyDataFrame = FALSE)
suppressMessages(library(refund))

samples <- function() {
  data(DTI, package = "refund")
  data(yarn, package = "pls")
  data(nirc, mondaydemand, package = "fds")
  data(Australiafertility, package = "rainbow")
  list(
    "Brain tracts" = na.omit(DTI$cca[DTI$visit == 1, ]),
    "Yarn spectra" = unclass(yarn$NIR),
    "Dough spectra" = t(nirc$y),
    "Electricity demand" = t(mondaydemand$y)[seq(1, 508, 4), ],
    "Knee angles" = t(fda::gait[, , 2]),
    "Births by age" = t(Australiafertility$y)
  )
}

filled <- function(case) {
  seconds <- Inf
  for (try in seq_len(case$tries)) {
    spent <- system.time(fit <- fpca.sc(Y = case$values, argvals = case$grid))
    seconds <- min(seconds, spent[["user.self"]] + spent[["sys.self"]])
  }
  list(fitted = fit$Yhat, seconds = seconds)
}

answer <- if (length(request)) {
  lapply(request, function(case) tryCatch(filled(case), error = function(e) NULL))
} else {
  lapply(samples(), function(values) matrix(values, nrow(values)))
}
cat(jsonlite::toJSON(answer, digits = NA, auto_unbox = TRUE, null = "null"))
