mesa <- tiewise::data("faux.mesa.high")

test_that("arguments are evaluated where the formula was made", {
  model <- local({
    set <- list(decay = log(2), by = "Grade")
    degrees <- 1:3
    mesa ~ gwesp(set$decay, fixed = TRUE) + nodematch(set$by, diff = TRUE, levels = -1) + degree(degrees)
  })
  typed <- "gwesp(log(2), fixed=TRUE) + nodematch('Grade', diff=TRUE, levels=-1) + degree(1:3)"
  expect_identical(counts(model), counts("faux.mesa.high", typed))
})

test_that("variables do not hide terms", {
  edges <- data.frame(from = 1, to = 2)
  k <- 2
  typed <- "offset(edges) + offset(kstar(2))"
  expect_identical(counts(mesa ~ offset(edges) + offset(kstar(k))), counts(mesa, typed))
})

test_that("attributes hide variables in an expression over the nodes", {
  Grade <- 0 # nolint: object_name_linter.
  cut <- 10
  power <- -1
  ties <- as.matrix(mesa)
  grade <- mesa$nodes$Grade
  expected <- c(sum(ties * (grade >= 10)), sum(ties / grade), sum(ties * grade))
  for (source in list(mesa, "faux.mesa.high")) {
    found <- counts(source ~ nodecov(~ Grade >= cut) + nodecov(~ Grade^power) + nodecov(~ Grade * power^2))
    expect_equal(unname(found), expected)
  }
  expect_equal(unname(counts(mesa ~ nodecov(~ sqrt(grade)))), sum(ties * sqrt(grade)))
})

test_that("levels keep their meanings", {
  chosen <- I(c(9, 12))
  cells <- matrix(c("same", NA, NA, "same"), 2)
  model <- mesa ~ nodefactor("Grade", levels = chosen) + nodefactor("Race", levels = -LARGEST) +
    nodemix("Sex", levels2 = cells) + nodematch("Grade", levels = ~ .levels > 9) +
    nodefactor("Sex", levels = NULL)
  expect_identical(
    counts(model),
    counts(mesa, paste(
      "nodefactor('Grade', levels=I(c(9, 12))) + nodefactor('Race', levels=-LARGEST) +",
      "nodemix('Sex', levels2=matrix(c('same', NA, NA, 'same'), 2)) +",
      "nodematch('Grade', levels=~.levels > 9) + nodefactor('Sex', levels=NULL)"
    ))
  )
})

test_that("a matrix in a term becomes a covariate", {
  gap <- abs(outer(flo$nodes$wealth, flo$nodes$wealth, "-"))
  expected <- c(edgecov.gap = counts(flo ~ absdiff("wealth"))[[1]])
  expect_identical(counts(flomarriage ~ edgecov(gap)), expected)
  expect_identical(counts(as.matrix(flo) ~ edgecov(gap)), expected)
  room <- tiewise::data("classroom")
  same <- outer(room$nodes$sex, room$nodes$sex, "==") + 0
  found <- counts(room, friendship ~ X(same) + sameX("sex"), alcohol ~ linear, uncentered = "same")
  expect_identical(found[[1]], found[[2]])
  expect_error(tiewise::gof(flo_fit, terms = ~ edgecov(gap)), "cannot be added")
})

test_that("constraints take variables", {
  most <- 6
  drawn <- tiewise::simulate(flo ~ degrange(7), coef = 5, constraints = ~ bd(maxout = most), nsim = 20)
  expect_true(all(drawn$draws[[2]] == 0))
})

test_that("an unknown variable is explained", {
  expect_error(counts(mesa ~ nodematch(Race)), "in quotes", class = "tiewise_input_error")
})

test_that("numbers and text do not depend on the locale", {
  script <- c(
    "invisible(suppressWarnings(Sys.setlocale('LC_NUMERIC', Sys.getenv('NUMBERS', 'C'))))",
    "options(OutDec = ',', scipen = -9, digits = 3)",
    "nodes <- data.frame(id = c(1e5, 2, 3), town = c('Z\u00fcrich', 'Z\u00fcrich', 'a \"b\"'))",
    "nodes$size <- c(0.5, 2, 4)",
    "ties <- data.frame(from = c(1e5, 2), to = c(2, 3))",
    "third <- 1 / 3",
    "model <- ties ~ nodefactor('town', levels = c('Z\u00fcrich', 'a \"b\"')) + nodecov(~ size * third)",
    "found <- suppressMessages(tiewise::stats(model, nodes = nodes))$statistics",
    "same <- isTRUE(all.equal(found$value, c(3, 1, 8.5 / 3), tolerance = 1e-14))",
    "cat(same, utf8ToInt(found$term[1])[18] == 252)"
  )
  expect_identical(in_new_r(script, "LC_ALL=C"), "TRUE TRUE")
  folder <- tempfile()
  dir.create(folder)
  made <- system2("localedef", c("-i de_DE -f UTF-8", file.path(folder, "de_DE.UTF-8")), FALSE, FALSE)
  skip_if(made != 0, "no locale with a decimal comma can be made")
  german <- c(paste0("LOCPATH=", folder), "LC_ALL=de_DE.UTF-8", "NUMBERS=de_DE.UTF-8")
  expect_identical(in_new_r(c(script, "cat('', sprintf('%.1f', 0.5))"), german), "TRUE TRUE 0,5")
})

test_that("a formula may have hundreds of terms", {
  model <- stats::reformulate(sprintf("nodecov(~wealth > %d)", 1:500), "flo")
  expect_equal(unname(counts(model)), colSums(rowSums(as.matrix(flo)) * outer(flo$nodes$wealth, 1:500, ">")))
})

test_that("Curve takes its map as a function", {
  power <- 2
  map <- function(x, n, ...) {
    x[1] / (1:n)^power
  }
  model <- mesa ~ edges + Curve(~ degree(1:3), list(low = NULL), map, gradient = function(...) stop())
  typed <- "edges + Curve(~degree(1:3), 'low', function(x, n, ...) x / (1:n)^2)"
  expect_identical(coef(ergm(model, method = "mple")), coef(ergm(mesa, typed, method = "mple")))
})

test_that("the formulas inside operators hold terms, whose arguments R evaluates", {
  edges <- data.frame(from = 1, to = 2)
  decay <- 0.5
  by <- "Grade"
  gap <- 1
  weights <- c(2, -1)
  inner <- ~ edges + gwesp(decay, fixed = TRUE)
  model <- mesa ~ F(inner, ~ absdiff(by) <= gap) + # nolint: T_and_F_symbol_linter.
    S(~ edges + degree(gap), ~ Grade > 9 + gap) + Sum(label = "x", list(weights ~ edges + isolates, inner)) +
    For(~ degree(d + 1), d = seq_len(2)) + Label(~edges, function(name) paste0(name, by)) +
    nodefactor(COLLAPSE_SMALLEST(by, gap + 1, 0), levels = -LARGEST(gap + 1))
  typed <- paste(
    "F(~edges + gwesp(0.5, fixed=TRUE), ~absdiff('Grade') <= 1) + S(~edges + degree(1), ~Grade > 10) +",
    "Sum(list(c(2, -1) ~ edges + isolates, ~edges + gwesp(0.5, fixed=TRUE)), 'x') + degree(2:3) +",
    "Label(~edges, 'Grade', 'append') + nodefactor(COLLAPSE_SMALLEST('Grade', 2, 0), levels=-LARGEST(2))"
  )
  expect_identical(counts(model), counts(mesa, typed))
})

test_that("functions and lists of cells go to the library", {
  least <- 9
  l <- centred <- 100
  senior <- function(x) {
    centred <- x %v% "Grade" - least
    if (least > 0) centred >= 0 else FALSE
  }
  cells <- I(list(list(row = "F", col = "M")))
  model <- mesa ~ nodecov(senior) + nodefactor("Grade", levels = function(l) l > least) +
    nodefactor("Sex", levels = rev) + mm("Sex", levels2 = cells) +
    nodemix("Grade", levels2 = ~ sapply(.levels, function(l) l$row == least && l$col == least)) +
    nodefactor(~ cut(Grade, c(0, least, Inf))) + Sum(~edges, toupper) +
    For(~ S(~edges, ~ Grade == g + least), g = ~ seq_len(network.size(.) %/% 100))
  typed <- paste(
    "nodecov(~Grade >= 9) + nodefactor('Grade', levels=4:6) + nodefactor('Sex', levels=2:1) +",
    "mm('Sex', levels2=2) + nodematch('Grade', levels=3) + nodefactor(~Grade > 9) + edges +",
    "nodematch('Grade', diff=TRUE, levels=4:5)"
  )
  expect_identical(unname(counts(model)), unname(counts(mesa, typed)))
})

test_that("a projection takes terms that link its pairs", {
  k <- 2
  model <- mesa ~ S(~ Proj1(~ nodecovar(center = TRUE) + B(~ kstar(k), ~ atleast(k))), 1:99 ~ 100:205)
  typed <- "S(~Proj1(~nodecovar(TRUE) + B(~kstar(2), ~atleast(2))), 1:99 ~ 100:205)"
  expect_identical(counts(model), counts(mesa, typed))
})
