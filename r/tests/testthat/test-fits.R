test_that("the generics agree with logistic regression", {
  pairs <- which(upper.tri(diag(16)), arr.ind = TRUE)
  wealth <- flo$nodes$wealth[pairs[, 1]] + flo$nodes$wealth[pairs[, 2]]
  twin <- glm(as.matrix(flo)[pairs] ~ wealth, binomial, control = list(epsilon = 1e-14))
  same <- function(ours, theirs) expect_equal(ours, theirs, tolerance = 1e-6, ignore_attr = TRUE)
  for (generic in list(coef, vcov, logLik, AIC, BIC, nobs)) same(generic(flo_fit), generic(twin))
  same(confint(flo_fit, 2, level = 0.9), confint.default(twin, 2, level = 0.9))
  same(coef(summary(flo_fit))[, colnames(coef(summary(twin)))], coef(summary(twin)))
  same(sort(stats::predict(flo_fit)$probability), sort(fitted(twin)))
  expect_output(print(summary(flo_fit)), "nodecov.wealth")
})

test_that("offsets and infinite estimates count as the library counts them", {
  model <- faux.mesa.high ~ edges + nodematch("Race", diff = TRUE) + offset(nodematch("Sex"))
  fit <- tiewise::ergm(model, offset_coef = 0.5)
  expect_true(-Inf %in% coef(fit))
  expect_equal(c(AIC(fit), BIC(fit)), c(fit$aic, fit$bic))
  intervals <- tiewise::interpret(fit)$intervals
  expect_equal(confint(fit), cbind(intervals$lower, intervals$upper), ignore_attr = TRUE)
  expect_error(logLik(tiewise::ergm(flo ~ edges + triangle, method = "mple")), class = "tiewise_input_error")
})

test_that("broom's generics work", {
  skip_if_not_installed("generics")
  tidied <- generics::tidy(flo_fit, conf.int = TRUE, exponentiate = TRUE)
  ratios <- tiewise::interpret(flo_fit)$odds_ratios
  expect_equal(tidied[c("term", "estimate", "conf.low", "conf.high")], ratios, ignore_attr = TRUE)
  expect_equal(generics::glance(flo_fit)[c("AIC", "nobs")], data.frame(AIC = AIC(flo_fit), nobs = 120))
})

test_that("results survive saveRDS, with their data and figures", {
  checked <- tiewise::gof(flo_fit, seed = 1)
  for (version in 2:3) {
    saveRDS(list(flo_fit, checked), file <- tempfile(), version = version)
    back <- readRDS(file)
    expect_identical(format(tiewise::gof(back[[1]], seed = 1)), format(back[[2]]))
  }
  plot(checked, file = before <- tempfile(fileext = ".svg"))
  plot(back[[2]], file = after <- tempfile(fileext = ".svg"))
  expect_identical(bytes_of(after), bytes_of(before))
  printed <- in_new_r(sprintf("x <- readRDS('%s'); library(tiewise); cat(nrow(predict(x[[1]])))", file))
  expect_identical(printed, "120")
})

test_that("a fit without data serialises no node", {
  ties <- as.matrix(flo)
  has_ids <- function(fit) length(grepRaw("Medici", serialize(fit, NULL))) > 0
  expect_true(has_ids(tiewise::ergm(ties ~ edges)))
  expect_false(has_ids(tiewise::ergm(ties ~ edges, no_data = TRUE)))
})

test_that("figures go to files and devices", {
  for (x in list(flo_fit, flo, tiewise::interpret(flo_fit))) {
    plot(x, file = file <- tempfile(fileext = ".svg"))
    expect_match(paste(readLines(file), collapse = ""), "<svg")
  }
  expect_error(plot(flo_fit, file = file.path(tempfile(), "a.svg")), class = "tiewise_system_error")
  skip_if_not_installed("png")
  grDevices::pdf(file <- tempfile())
  plot(flo_fit)
  grDevices::dev.off()
  expect_gt(length(grepRaw("/Subtype /Image", bytes_of(file))), 0)
})

test_that("a fit resumes from its checkpoint, whose seed set.seed() gave", {
  folder <- tempfile()
  fit <- function(...) tiewise::ergm("flomarriage", "edges + triangle", mc_error = 0.3, no_loglik = TRUE, ...)
  set.seed(1)
  plain <- fit()
  set.seed(1)
  expect_identical(coef(fit(checkpoint = folder)), coef(plain))
  expect_identical(coef(fit(checkpoint = folder)), coef(plain))
  expect_error(fit(checkpoint = folder, seed = 1), "with the seed", class = "tiewise_input_error")
})

test_that("long columns of texts are ordinary vectors, and outlast their result", {
  fit <- tiewise::ergm(faux.mesa.high ~ edges)
  ids <- tiewise::fit_data(fit)$nodes[[1]]
  fresh <- function() {
    from <- stats::predict(fit)$from
    gc()
    from
  }
  senders <- rep(ids, rev(seq_along(ids)) - 1)
  expect_identical(fresh(), senders)
  expect_identical(fresh()[c(1, 20910)], ids[c(1, 204)])
  expect_identical(unserialize(serialize(fresh(), NULL)), senders)
  expect_identical(sort(fresh()), sort(senders))
  changed <- kept <- fresh()
  changed[2] <- "other"
  expect_identical(changed, replace(senders, 2, "other"))
  expect_identical(kept, senders)
})
