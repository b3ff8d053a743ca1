# Reads {effort, packages, peers, data} as JSON on standard input; writes each peer's seconds and answer.
request <- jsonlite::fromJSON(file("stdin"))

best_time <- function(call, effort) {
  clock <- function() sum(proc.time()[1:2])
  means <- c()
  began <- clock()
  while (length(means) < effort$batches && clock() - began < effort$most_seconds) {
    start <- clock()
    calls <- spent <- 0
    while (spent < effort$batch_seconds) {
      answer <- call()
      calls <- calls + 1
      spent <- clock() - start
    }
    means <- c(means, spent / calls)
  }
  list(seconds = min(means), answer = answer)
}

# Each peer prepares its inputs, which is not timed, and returns the call to time.
spline_peer <- function(fit) function() {
  points <- data.frame(x, y)
  function() as.vector(fitted(fit(points)))
}
fourier <- function() create.fourier.basis(c(0, 1), size)
curves <- function() fd(t(coefficients), fourier())

peers <- list(
  leaps = function() function() apply(members + 1, 1, function(subset) {
    projections <- coefficients %*% t(functions[subset, ])
    max(0, summary(regsubsets(projections, y, nvmax = length(subset), method = "backward"))$adjr2)
  }),
  fda_smooth = function() {
    columns <- t(values)
    function() {
      basis <- fourier()
      fits <- lapply(lams, function(lam) smooth.basis(grid, columns, fdPar(basis, 2, lam)))
      t(fits[[which.min(sapply(fits, function(fit) sum(fit$gcv)))]]$fd$coefs)
    }
  },
  fda_least_squares = function() {
    columns <- t(values)
    function() t(smooth.basis(grid, columns, create.bspline.basis(c(0, 1), size))$fd$coefs)
  },
  fda_components = function() {
    smoothed <- curves()
    function() pca.fd(smoothed, count)$varprop
  },
  fda_component_regression = function() {
    smoothed <- curves()
    function() lm.fit(cbind(1, pca.fd(smoothed, count)$scores), y)$fitted.values
  },
  fda_penalized = function() {
    constant <- create.constant.basis(c(0, 1))
    covariates <- list(fd(matrix(1, 1, length(y)), constant), curves())
    function() as.vector(fRegress(y, covariates, list(fdPar(constant), fdPar(fourier(), 2, lam)))$yhatfdobj)
  },
  mgcv_penalized = function() function() {
    as.vector(fitted(gam(y ~ coefficients, paraPen = list(coefficients = list(penalty, sp = lam)))))
  },
  mgcv_logistic = function() function() {
    fit <- gam(y ~ coefficients, binomial, paraPen = list(coefficients = list(penalty)), method = "REML")
    as.vector(fitted(fit))
  },
  gam_powers = spline_peer(function(points) {
    points$powers <- pmax(outer(x, knots, "-"), 0)^3
    gam(y ~ poly(x, 3) + powers, data = points, paraPen = list(powers = list(diag(length(knots)))))
  }),
  gam = spline_peer(function(points) gam(y ~ s(x, bs = "cr", k = size), data = points)),
  bam = spline_peer(function(points) bam(y ~ s(x, bs = "cr", k = size), data = points, discrete = TRUE)),
  gam_adaptive = spline_peer(function(points) gam(y ~ s(x, bs = "ad"), data = points, method = "REML")),
  bam_adaptive = spline_peer(function(points) bam(y ~ s(x, bs = "ad"), data = points, discrete = TRUE))
)

for (package in request$packages) suppressMessages(library(package, character.only = TRUE))
invisible(list2env(request$data, globalenv()))
timed <- lapply(peers[request$peers], function(prepare) best_time(prepare(), request$effort))
cat(jsonlite::toJSON(timed, digits = I(15), auto_unbox = TRUE))
