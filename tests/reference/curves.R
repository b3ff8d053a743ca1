# Reference figures for smoothing, components, penalized regression and backward elimination.
# Run from the repository's root: Rscript tests/reference/curves.R
suppressMessages({library(fda); library(mgcv); library(leaps)})

domain <- c(2, 9)
span <- diff(domain)
new_t <- c(2, 2.7, 4.1, 5.5, 7.3, 9)
makers <- list(fourier = create.fourier.basis, bspline = create.bspline.basis)
make_basis <- function(spec) makers[[spec$kind]](domain, spec$size)
# Our penalty integrates over [0, 1], which makes it span^3 times the one over the domain.
to_domain <- span^3

# fda's inprod stops at a relative error of 1e-4, so exact inner products come from integrate.
exact_inner <- function(left, right) {
  knots <- unlist(lapply(list(left, right), function(basis) if (basis$type == "bspline") basis$params))
  breaks <- sort(unique(round(c(domain, knots), 12)))
  entry <- function(i, j) sum(mapply(function(from, to) {
    integrate(function(t) eval.basis(t, left)[, i] * eval.basis(t, right)[, j], from, to, rel.tol = 1e-11)$value
  }, head(breaks, -1), breaks[-1]))
  outer(seq_len(left$nbasis), seq_len(right$nbasis), Vectorize(entry))
}

lowest <- function(score, grid) {
  near <- grid[which.min(sapply(10^grid, score))]
  10^optimize(function(log_lam) score(10^log_lam), near + c(-0.25, 0.25), tol = 1e-9)$minimum
}

smoothing <- function(grid, values, basis) {
  fit_at <- function(lam) smooth.basis(grid, t(values), fdPar(basis, 2, lam * to_domain))
  figures <- function(lam) {
    fit <- fit_at(lam)
    list(
      lam = lam, df = fit$df, gcv = sum(fit$gcv) * length(grid),
      derivatives = lapply(0:2, function(order) t(eval.fd(new_t, fit$fd[1:3], order)))
    )
  }
  best <- lowest(function(lam) sum(fit_at(lam)$gcv), seq(-9, 0, by = 0.25))
  list(curves = fit_at(1e-5)$fd, given = lapply(c(0, 1e-5, 1e-2), figures), best = figures(best))
}

components <- function(curves, y) {
  root <- chol(exact_inner(curves$basis, curves$basis))
  exact <- prcomp(t(root %*% curves$coefs), rank. = 3)
  functions <- eval.basis(new_t, curves$basis) %*% solve(root, exact$rotation)
  model <- lm(y ~ exact$x)
  by_fda <- pca.fd(curves, 3)
  list(
    exact = list(ratio = exact$sdev[1:3]^2 / sum(exact$sdev^2), functions = t(functions), scores = exact$x),
    fda = list(ratio = by_fda$varprop, functions = t(eval.fd(new_t, by_fda$harmonics)), scores = by_fda$scores),
    adjusted_r2 = summary(model)$adj.r.squared, beta = drop(functions %*% coef(model)[-1])
  )
}

penalized <- function(curves, y, spec) {
  basis <- make_basis(spec)
  variance <- sum(cov(t(curves$coefs)) * exact_inner(curves$basis, curves$basis)) / span
  # Our beta is that of curves of unit total variance on [0, 1].
  scale <- to_domain * span^2 * variance
  Z <- t(curves$coefs) %*% exact_inner(curves$basis, basis)
  at <- eval.basis(new_t, basis)
  penalty <- eval.penalty(basis, 2)
  fit_at <- function(lam) gam(y ~ Z, paraPen = list(Z = list(penalty, sp = lam * scale)))
  figures <- function(lam) {
    fit <- fit_at(lam)
    list(
      lam = lam, df = sum(fit$edf), gcv = unname(fit$gcv.ubre) * length(y), intercept = unname(coef(fit)[1]),
      beta = drop(at %*% coef(fit)[-1]), se = sqrt(diag(at %*% fit$Vp[-1, -1] %*% t(at))),
      fitted = as.vector(fitted(fit))
    )
  }
  constant <- create.constant.basis(domain)
  ones <- fd(matrix(1, 1, length(y)), constant)
  by_fda <- fRegress(y, list(ones, curves), list(fdPar(constant), fdPar(basis, 2, 1e-4 * scale)))
  list(
    basis = spec, given = lapply(c(1e-6, 1e-4), figures),
    best = figures(lowest(function(lam) fit_at(lam)$gcv.ubre, seq(-9, 0, by = 0.25))),
    fda = list(lam = 1e-4, df = by_fda$df, beta = drop(eval.fd(new_t, by_fda$betaestlist[[2]]$fd)))
  )
}

elimination <- function(curves, y) {
  functions <- round(matrix(rnorm(6 * curves$basis$nbasis), ncol = 6), 3)
  Z <- t(curves$coefs) %*% exact_inner(curves$basis, curves$basis) %*% functions
  backward <- summary(regsubsets(Z, y, nvmax = 6, method = "backward"))
  kept <- 1:6
  largest <- c()
  while (length(kept)) {
    p <- summary(lm(y ~ Z[, kept]))$coefficients[-1, 4]
    if (max(p) <= 0.05) break
    largest <- c(largest, max(p))
    kept <- kept[-which.max(p)]
  }
  list(
    # Sampled, because the two Fourier bases are scaled differently.
    functions = t(eval.basis(seq(2, 8.9, length.out = 12), curves$basis) %*% functions),
    adjusted_r2 = backward$adjr2, models = unname(backward$which[, -1]),
    significant = I(kept - 1), p_values = I(as.numeric(largest))
  )
}

set.seed(1)
grids <- list(even = seq(2, 9, length.out = 29), uneven = c(2, sort(round(2 + span * rbeta(27, 1.2, 1.6), 3)), 9))
specs <- list(fourier = list(kind = "fourier", size = 9), bspline = list(kind = "bspline", size = 10))
beta_specs <- list(list(kind = "fourier", size = 7), list(kind = "bspline", size = 8))
samples <- list()
cases <- list()
for (spacing in names(grids)) {
  grid <- grids[[spacing]]
  weights <- matrix(rnorm(30 * 6), 30)
  shapes <- outer(1:6, grid, function(k, t) cos(k * pi * (t - 2) / span + k) / k)
  values <- round(2 + weights %*% shapes + rnorm(30 * length(grid), sd = 0.2), 3)
  y <- round(drop(weights %*% c(1, -1, 0.7, 0, 0, 0)) + rnorm(30, sd = 0.7), 3)
  samples[[spacing]] <- list(grid = grid, values = values, y = y)
  for (kind in names(specs)) {
    smoothed <- smoothing(grid, values, make_basis(specs[[kind]]))
    cases[[paste(spacing, kind)]] <- list(
      sample = spacing, basis = specs[[kind]], smoothing = smoothed[c("given", "best")],
      components = components(smoothed$curves, y),
      penalized = lapply(beta_specs, function(spec) penalized(smoothed$curves, y, spec)),
      elimination = elimination(smoothed$curves, y)
    )
  }
}

versions <- c(list(R = as.character(getRversion())), sapply(
  c("fda", "mgcv", "leaps"), function(name) as.character(packageVersion(name)), simplify = FALSE
))
jsonlite::write_json(
  list(versions = versions, domain = domain, new_t = new_t, samples = samples, cases = cases),
  "tests/reference/curves.json", auto_unbox = TRUE, digits = I(12)
)
