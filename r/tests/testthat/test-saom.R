draw_waves <- function(columns, symmetric = FALSE) {
  first <- matrix(stats::runif(16 * columns) < 0.3, 16)
  lapply(list(first, xor(first, stats::runif(length(first)) < 0.15)), function(wave) {
    if (symmetric) wave <- (wave & upper.tri(wave)) | t(wave & upper.tri(wave))
    wave + 0
  })
}

test_that("an undirected and a two-mode network are fitted and read", {
  set.seed(1)
  panel <- network_data(networks = list(
    pals = list(files = draw_waves(16, symmetric = TRUE), directed = FALSE),
    clubs = list(files = draw_waves(5), second_mode = data.frame(id = letters[1:5], fee = c(1, 2, 3, 1, 2)))
  ))
  fit <- tiewise::saom(
    panel, pals ~ density + from("clubs"), clubs ~ density + altX("fee"),
    fixed_rates = c(NA, 1), model_type = 3, max_t_ratio = 0.3, mc_error = 0.3
  )
  expect_identical(fit$rates$fixed, c(FALSE, TRUE))
  census <- tiewise::gof(fit, statistics = "mixedtriadcensus", nsim = 20)$gof
  expect_equal(sum(census$observed), choose(16, 2) * 5)
  expect_equal(sum(tiewise::interpret(fit, importance = TRUE)$importance$share), 2)
  expect_equal(tiewise::test(fit, score = clubs ~ to("pals"), nsim = 100)$tests$df[1], 1)
})
