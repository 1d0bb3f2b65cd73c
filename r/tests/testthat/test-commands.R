test_that("every command is a function with its options", {
  listed <- tiewise::help()
  options <- listed$options[listed$options$group != "printing", ]
  for (command in listed$commands$command) {
    found <- names(formals(getExportedValue("tiewise", command)))
    missing <- setdiff(options$option[options$command == command], found)
    expect_identical(missing, character(), info = "run `make reference`")
  }
})

test_that("a fit is saved as the very file that the program writes", {
  fit <- tiewise::ergm(faux.mesa.high ~ edges + gwesp(0.1, fixed = TRUE), seed = 1)
  theirs <- by_program("ergm", "faux.mesa.high", "edges + gwesp(0.1, fixed = TRUE)", "--seed", 1)
  save_result(fit, file <- tempfile())
  expect_identical(bytes_of(file), bytes_of(attr(theirs, "file")))
  expect_identical(format(fit), format(theirs))
})

test_that("a dynamic network goes through to an epidemic", {
  dynamic <- tiewise::netest(flomarriage ~ edges, duration = 10, seed = 1)
  saved <- by_program("netest", "flomarriage", "edges", "--duration", 10, "--seed", 1)
  expect_identical(coef(dynamic), coef(saved))
  run <- tiewise::netsim(
    dynamic,
    type = "SIS", param = list(inf.prob = c(0.9, 0.1), rec.rate = 0.05), init = c(i.num = 10),
    nsteps = 20, nsim = 2, seed = 2
  )
  theirs <- by_program(
    "netsim", attr(saved, "file"), "--type", "SIS", "--param", "inf.prob=0.9,0.1", "--param", "rec.rate=0.05",
    "--init", "i.num=10", "--nsteps", 20, "--nsim", 2, "--seed", 2
  )
  expect_identical(run$epidemic, theirs$epidemic)
  scenarios <- data.frame(.scenario.id = c("none", "safe"), .at = c(0, 0), inf.prob = c(NA, 0))
  compared <- tiewise::netsim(
    dynamic,
    param = c(inf.prob = 0.5), init = c(i.num = 10), scenarios = scenarios, nsteps = 20, nsim = 2
  )
  expect_identical(unique(compared$epidemic$i.num[compared$epidemic$scenario == "safe"]), 10)
})

test_that("groups are fitted, picked and combined", {
  fits <- suppressWarnings(tiewise::ergm(sim.schools ~ edges, wave = 1, each = TRUE))
  expect_equal(coef(group_of(fits, "s01")), c(edges = qlogis(63 / 756)))
  expect_identical(tiewise::meta(fits)$values$groups, 14L)
  two <- network_data(groups = list(a = flo, b = "flobusiness"))
  fits <- tiewise::ergm(two ~ edges, each = TRUE)
  expect_equal(fits$coefficients$estimate, qlogis(c(20, 15) / 120))
})

test_that("lists, names and formulas become options", {
  shown <- tiewise::table(list(flo_fit, flo_fit), names = c("A, one", "B"), rename = c(edges = "Ties"))
  expect_match(format(shown), "A, one +B.*Ties")
  attribute <- "wealth"
  chosen <- tiewise::select(flo ~ edges, candidates = list(~ nodecov(attribute)))
  expect_equal(coef(chosen), coef(flo_fit))
  fixed <- tiewise::ergm(flo ~ edges + offset(nodecov("wealth")), offset.coef = 1 / 300)
  expect_identical(coef(fixed)[[2]], 1 / 300)
  drawn <- function(coef) tiewise::simulate(flo ~ edges + triangle, coef = coef, nsim = 5, seed = 1)$draws
  expect_identical(drawn(c(triangle = 0.1, edges = -2)), drawn(c(-2, 0.1)))
  expect_error(drawn(c(triangles = 0.1, edges = -2)), "edges, triangle", class = "tiewise_input_error")
})

test_that("set.seed() fixes a result", {
  drawn <- function(seed) {
    set.seed(seed)
    stats::simulate(flo_fit, 5, output = "stats")
  }
  expect_identical(drawn(1), drawn(1))
  expect_false(identical(drawn(1), drawn(2)))
})

test_that("errors are typed and have the library's message", {
  expect_error(tiewise::ergm(flo ~ edgs), "edges", class = "tiewise_input_error")
  expect_error(tiewise::ergm(flo ~ edges, sed = 1), "seed", class = "tiewise_input_error")
  expect_error(tiewise::ergm(nowhere ~ edges), "nowhere", class = "tiewise_input_error")
  expect_error(run_command("ergn"), "ergm", class = "tiewise_input_error")
  expect_error(load_result(tempfile()), class = "tiewise_error")
  expect_error(tiewise::gof(stats::lm(1 ~ 1)), "another package", class = "tiewise_input_error")
  error <- expect_error(
    tiewise::ergm(faux.mesa.high ~ edges + triangle, seed = 1, time_limit = 0.2),
    class = "tiewise_no_estimate"
  )
  expect_false(isTRUE(error$state$converged))
})

test_that("parts merge into the whole, and a batch is not done twice", {
  drawn <- function(shard) tiewise::simulate(flo_fit, nsim = 16, seed = 1, shard = shard)
  merged <- tiewise::merge(lapply(c("2/2", "1/2"), drawn))
  expect_identical(merged$draws, drawn(NULL)$draws)
  plot(merged, file = figure <- tempfile(fileext = ".svg"))
  expect_true(file.exists(figure))
  jobs <- tempfile()
  writeLines("jobs: [{name: a, command: ergm, args: [flomarriage, edges], options: {no_data: true}}]", jobs)
  folder <- tempfile()
  expect_no_warning(first <- tiewise::batch(jobs, out = folder))
  expect_identical(c(first$jobs$reused, tiewise::batch(jobs, out = folder)$jobs$reused), c(FALSE, TRUE))
})

test_that("draws of a temporal fit come by transition, or as runs forward", {
  fit <- tiewise::tergm("samplk", "Form(~edges) + Persist(~edges)")
  expect_named(stats::simulate(fit, seed = 1), c("period1", "period2"))
  runs <- stats::simulate(fit, nsim = 2, steps = 3, seed = 1)
  expect_length(runs, 2L)
  expect_equal(nrow(describe(runs[[2L]])$waves), 4L)
})
