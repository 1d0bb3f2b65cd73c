model <- list(
  parameters = list(beta = 0.4), states = c("s", "i"),
  transmissions = list(list(from = "s", to = "i", probability = ~ beta * pmin(wealth / 50, 1))),
  transitions = list(list(from = "i", to = "s", stay = 4)), initial = list(i.num = 4)
)
outbreak <- function(...) tiewise::netsim("flomarriage", model = model, nsim = 2, nsteps = 12, seed = 1, ...)

test_that("a model may be a list, and a function sees its runs", {
  watch <- function(step) {
    step$records$infected <- sum(step$people$status == "i")
    step$records$ends <- sum(step$people$id[step$ties[[names(step$ties)]]] == "Medici")
    step$records$when <- 100 * step$run + step$time
  }
  runs <- outbreak(on_step = watch)$runs
  expect_identical(runs$i.num, outbreak()$runs$i.num)
  expect_equal(runs$infected, runs$i.num)
  expect_equal(unique(runs$ends), 6)
  expect_equal(runs$when, 100 * runs$run + runs$time)
})

test_that("a function changes states, attributes and parameters", {
  after <- function(change) {
    runs <- outbreak(on_step = function(step) if (step$time == 3) change(step))$runs
    runs[runs$time > 3, ]
  }
  expect_gt(sum(after(identity)$si.flow), 0)
  expect_equal(sum(after(function(step) step$parameters$beta <- 0)$si.flow), 0)
  expect_equal(sum(after(function(step) step$people$wealth <- 0)$si.flow), 0)
  expect_equal(sum(after(function(step) step$people$status[step$people$status == "i"] <- "s")$i.num), 0)
  expect_error(after(function(step) step$people$stauts), "Did you mean", class = "tiewise_input_error")
  expect_error(after(function(step) step$people <- NULL), "Set one name")
})

test_that("an error or an interrupt in the function reaches the caller, and the checkpoint resumes", {
  kept <- NULL
  folder <- tempfile()
  fail <- function(step) {
    kept <<- step
    if (step$time == 7) stop("enough")
  }
  expect_error(outbreak(on_step = fail, checkpoint = folder, checkpoint_every = 0), "enough")
  expect_error(kept$people$status, "only until")
  expect_warning(resumed <- outbreak(on_step = identity, checkpoint = folder), "taken from checkpoints")
  expect_identical(resumed$runs, outbreak()$runs)
  press <- function(step) {
    tools::pskill(Sys.getpid(), tools::SIGINT)
    Sys.sleep(5)
  }
  expect_s3_class(tryCatch(outbreak(on_step = press), interrupt = identity), "interrupt")
})

test_that("a list names the layers, and TRUE is a condition", {
  fit <- tiewise::netest("flomarriage", "edges", duration = 5, seed = 1)
  model$derived <- list(paired = list(no = ~ degree.main == 0, yes = TRUE))
  model$strata <- "paired"
  model$transmissions[[1]]$layers <- "casual"
  result <- tiewise::netsim(list(main = fit, casual = fit), model = model, nsteps = 9, seed = 1)
  expect_identical(unique(result$transmissions$layer), 2L)
  expect_identical(result$drift$layer, c("main", "casual"))

  files <- file.path(tempdir(), c("main.json", "casual.json"))
  for (file in files) tiewise::netest("flomarriage", "edges", duration = 5, seed = 1, out = file)
  for (layers in list(files, list(main = files[2], casual = files[1]))) {
    expect_identical(tiewise::netsim(layers, model = model, nsteps = 9, seed = 1)$runs, result$runs)
  }
})
