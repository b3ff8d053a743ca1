# Write the bundled data sets from the R packages that publish them. Run from the repository's root:
#
#     Rscript tools/extract_datasets.R [LIBRARY...]
#
# It needs the data of MASS, pracma, caret, pls (Debian: r-cran-*) and fda, refund (conda-forge: r-*). No package is
# loaded, so a LIBRARY may be a folder unpacked with `apt-get download` and `dpkg -x`.

.libPaths(c(commandArgs(trailingOnly = TRUE), .libPaths()))

fetch <- function(name, package) {
  cat(name, "from", package, packageDescription(package)$Version, "\n")
  found <- new.env()
  data(list = name, package = package, envir = found)
  found
}

store <- function(table, name) {
  write.csv(table, file.path("fdawidgets/datasets/files", paste0(name, ".csv")), quote = FALSE, row.names = FALSE)
}

# One curve a row: its name, its response, then its values under the points of the grid.
store_curves <- function(name, names, response, values, grid) {
  values <- unclass(values)
  dimnames(values) <- list(NULL, grid)
  store(data.frame(name = names, response, values, check.names = FALSE), name)
}

store(setNames(fetch("mcycle", "MASS")$mcycle, c("time_ms", "acceleration_g")), "mcycle")
store(setNames(fetch("titanium", "pracma")$titanium, c("temperature", "property")), "titanium")
with(fetch("LakeHuron", "datasets"), store(data.frame(year = c(time(LakeHuron)), level_feet = c(LakeHuron)), "lake_huron"))

with(fetch("CanadianWeather", "fda")$CanadianWeather, store_curves(
  "canadian_weather", place, list(annual_precipitation_mm = colSums(dailyAv[, , "Precipitation.mm"])),
  t(dailyAv[, , "Temperature.C"]), 1:365 - 0.5
))

with(fetch("CanadianWeather", "fda")$CanadianWeather, store(
  data.frame(name = place, region, latitude = coordinates[, "N.latitude"]), "canadian_stations"
))

with(fetch("growth", "fda")$growth, store_curves(
  "growth", c(colnames(hgtm), colnames(hgtf)), list(is_girl = rep(0:1, c(ncol(hgtm), ncol(hgtf)))),
  t(cbind(hgtm, hgtf)), age
))

with(fetch("tecator", "caret"), {
  # A repeated sample would sit on both sides of a cross-validation split.
  kept <- which(!duplicated(cbind(absorp, endpoints[, 2])))
  cat("  repeated rows left out:", setdiff(seq_len(nrow(absorp)), kept), "\n")
  store_curves("tecator", kept, list(fat_percent = endpoints[kept, 2]), absorp[kept, ], seq(850, 1050, length.out = 100))
})

with(fetch("gasoline", "pls")$gasoline, store_curves(
  "gasoline", seq_along(octane), list(octane = octane), NIR, seq(900, 1700, by = 2)
))

# No response. A gap is an empty cell, since nine values in ten are gaps.
with(fetch("cd4", "refund"), write.csv(
  data.frame(name = seq_len(nrow(cd4)), cd4, check.names = FALSE), "fdawidgets/datasets/files/cd4.csv",
  quote = FALSE, row.names = FALSE, na = ""
))
