# fda's register.fd on curves given on an even grid from 0 to 1. JSON in, JSON out.
request <- jsonlite::fromJSON(file("stdin"))
suppressMessages(library(fda))

grid <- request$grid
curves <- smooth.basis(grid, t(request$values), create.bspline.basis(c(0, 1), request$size))$fd
warps <- create.bspline.basis(c(0, 1), 6)
start <- fdPar(fd(matrix(0, 6, nrow(request$values)), warps), 2, 1e-4)
chatter <- capture.output(spent <- system.time(fit <- register.fd(mean.fd(curves), curves, start, dbglev = 0)))
answer <- list(warps = t(eval.fd(grid, fit$warpfd)), seconds = spent[["user.self"]] + spent[["sys.self"]])
cat(jsonlite::toJSON(answer, digits = NA, auto_unbox = TRUE))
