# Print real regression problems from R's packages as JSON: values (curves by points), grid and y.
suppressMessages(library(jsonlite))
data(nirc, nirp, labc, labp, Moisturespectrum, Moisturevalues, aa, ao, iy, dcl, package = "fds")
data(mondaydemand, mondaytempkent, sundaydemand, sundaytempairport, package = "fds")
data(yarn, mayonnaise, package = "pls")
data(DTI, package = "refund")
data(gait, CanadianWeather, package = "fda")

problem <- function(values, y, grid = seq_len(ncol(values))) {
  whole <- complete.cases(values, y)
  list(values = unname(unclass(values)[whole, ]), grid = grid, y = unname(y[whole]))
}
dough <- function(part) problem(t(cbind(nirc$y, nirp$y)), c(labc[part, ], labp[part, ]))
first <- DTI[DTI$visit == 1, ]
weeks <- seq(1, 508, by = 3)

cat(toJSON(digits = NA, list(
  dough_fat = dough(1), dough_sucrose = dough(2), dough_flour = dough(3), dough_water = dough(4),
  yarn = problem(yarn$NIR, yarn$density),
  dti_cca = problem(first$cca, first$pasat),
  dti_rcst = problem(first$rcst[, 13:55], first$pasat),
  wheat = problem(t(Moisturespectrum$y), Moisturevalues),
  mayonnaise = problem(mayonnaise$NIR[seq(1, 162, by = 3), ], +(mayonnaise$oil.type[seq(1, 162, by = 3)] == 1)),
  phonemes = problem(t(cbind(aa$y[, 1:75], ao$y[, 1:75])), rep(0:1, each = 75)),
  consonants = problem(t(cbind(iy$y[, 1:40], dcl$y[, 1:40])), rep(0:1, each = 40)),
  rain = problem(t(CanadianWeather$dailyAv[, , 2]), colMeans(CanadianWeather$dailyAv[, , 1])),
  peak = problem(t(sundaytempairport$y[, weeks]), apply(sundaydemand$y[, weeks], 2, max)),
  hip = problem(t(gait[, , 2]), apply(gait[, , 1], 2, function(angles) diff(range(angles)))),
  demand = problem(t(mondaytempkent$y[, weeks]), log(colMeans(mondaydemand$y[, weeks]))),
  gait = problem(t(gait[, , 1]), colMeans(gait[, , 2]))
)))
