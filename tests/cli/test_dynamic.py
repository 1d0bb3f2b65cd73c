"""netest and netdx, against closed forms and against their own promises on fresh simulations."""

import json
import math
from statistics import fmean, stdev

import pytest

PEOPLE = 200
DYADS = PEOPLE * (PEOPLE - 1) / 2
BY_GROUP = "edges + nodematch('group')"
SCHOOL = ["netest", "faux.mesa.high", "edges", "--duration", 5]


@pytest.fixture(scope="module")
def run(module_tiewise):
    """In a folder that holds the population `people`, and short.json, an approximation with short ties."""
    folder = module_tiewise.folder / "people"
    folder.mkdir()
    rows = "".join(f"{k},{1 + k % 2},{18 + k * 0.2:.1f}\n" for k in range(PEOPLE))
    (folder / "nodes.csv").write_text("id,group,age\n" + rows)
    (folder / "data.yaml").write_text("nodes: nodes.csv\n")
    module_tiewise(*netest("edges", "6000", 2), "--method", "approximation", "--out", "short.json")
    return module_tiewise


def netest(formula, targets, duration):
    return ["netest", "people", formula, "--target-stats", targets, "--duration", duration, "--seed", 1]


def logit(p):
    return math.log(p / (1 - p))


def test_the_approximation_has_its_closed_form(run):
    words = ["--dissolution", "offset(edges) + offset(nodematch('group'))", "--departure-rate", 0.01]
    tables = run.json(*netest(BY_GROUP, "90,30", "5,30"), *words, "--method", "approximation")["tables"]
    across, within = logit(60 / 10000) - math.log(5), logit(30 / 9900) - math.log(30)
    assert tables["coefficients"]["estimate"] == pytest.approx([across, within - across])
    assert tables["dissolution"]["term"] == ["edges", "nodematch.group"]
    for column, staying in (("crude", 1), ("adjusted", 0.99**2)):
        first, second = logit(0.8 / staying), logit(29 / 30 / staying)
        assert tables["dissolution"][column] == pytest.approx([first, second - first])


def test_the_default_finds_the_two_state_chain_of_a_dense_network(run):
    estimate = run.json(*netest("edges", "6000", 2))["tables"]["coefficients"]["estimate"]
    forming = 1 / (1 + math.exp(-estimate[0]))
    assert DYADS * forming / (forming + 0.5) == pytest.approx(6000, rel=0.01)


def test_netdx_shows_the_bias_of_the_approximation(run):
    result = run.json("netdx", "short.json", "--nsim", 2, "--nsteps", 50, "--seed", 1)
    odds = 6000 / (DYADS - 6000) / 2
    forming = odds / (1 + odds)
    assert result["tables"]["formation"]["mean"] == pytest.approx(
        [DYADS * forming / (forming + 0.5)], rel=0.01
    )
    assert result["values"]["verdict"] == "off target"
    assert (
        result["tables"]["duration"]["verdict"] == result["tables"]["dissolution"]["verdict"] == ["on target"]
    )
    static = run.json("netdx", "short.json", "--static", "--nsim", 20, "--seed", 1)
    assert static["values"]["verdict"] == "on target"
    assert list(static["tables"]) == ["formation"]


@pytest.mark.parametrize(
    ("formula", "targets", "duration", "more"),
    [
        ("edges + concurrent", "70,20", 1, []),
        ("edges + concurrent + degrange(from=4)", "70,30,0", 3, []),
        (BY_GROUP + " + absdiff('age')", "80,30,600", "2,6", ["--dissolution", BY_GROUP]),
        (
            "edges + degree(1)",
            "70,90",
            20,
            ["--constraints", "bd(maxout=3) + blocks('group', levels2=c(1,3))"],
        ),
    ],
)
def test_a_dynamic_fit_hits_its_targets(run, formula, targets, duration, more):
    run(*netest(formula, targets, duration), *more, "--out", "fit.json")
    tables = run.json("netdx", "fit.json", "--nsim", 4, "--nsteps", 600, "--seed", 2)["tables"]
    formation = tables["formation"]
    assert formation["target"] == [float(target) for target in targets.split(",")]
    for target, mean, sd, error in zip(
        *map(formation.get, ("target", "mean", "sd", "std_error")), strict=True
    ):
        assert abs(mean - target) <= max(0.02 * target, 0.2 * sd) + 2 * error
    assert tables["duration"]["mean"] == pytest.approx(tables["duration"]["target"], rel=0.05)


def test_targets_near_a_limit_are_reached_by_offers_that_follow_degrees(run):
    fit = run.json(*netest("edges + degree(1) + degrange(from=3)", "80,120,0", 6), "--out", "paired.json")
    assert fit["tables"]["effort"]["by_degree"] == [True, True]
    formation = run.json("netdx", "paired.json", "--nsim", 2, "--nsteps", 600, "--seed", 2)["tables"][
        "formation"
    ]
    assert formation["mean"] == pytest.approx([80, 120, 0], rel=0.03)

    rates = ["inf.prob=0.3", "a.rate=0.02", "ds.rate=0.02", "di.rate=0.02"]
    rates += [rate.replace("=", ".g2=") for rate in rates]
    words = [
        "netsim",
        "paired.json",
        *(word for rate in rates for word in ("--param", rate)),
        "--nsim",
        1,
        "--seed",
        1,
    ]
    whole = run.json(*words, "--init", "i.num=9", "--nsteps", 30)["tables"]["epidemic"]
    run(*words, "--init", "i.num=9", "--nsteps", 12, "--save-state", "paired")
    rest = run.json(*words, "--from-state", "paired", "--nsteps", 30)["tables"]["epidemic"]
    assert rest["edges"][-10:] == whole["edges"][-10:]


def test_each_coefficient_varies_with_the_seed_as_its_error_says(run):
    """These statistics are nearly collinear, and the errors of their controlled means are not.
    The cap hardly binds. It rules out the mean field, which does not vary with the seed."""
    call = netest("edges + degree(0:2)", "120,50,90,38", 4)[:-1]
    fits = [
        run.json(*call, seed, "--constraints", "bd(maxout=12)")["tables"]["coefficients"]
        for seed in range(1, 9)
    ]
    for k in range(4):
        error = math.sqrt(fmean(fit["mc_error"][k] ** 2 for fit in fits))
        assert 0.3 < stdev(fit["estimate"][k] for fit in fits) / error < 1.5


@pytest.mark.parametrize("duration", [1, 2])
def test_a_fit_by_the_mean_field_is_far_inside_its_tolerance(run, duration):
    fit = run.json(*netest("edges + concurrent", "45,10", duration), "--out", "field.json")["tables"]
    assert max(fit["statistics"]["std_error"]) < 0.1
    check = run.json("netdx", "field.json", "--nsim", 4, "--nsteps", 1500, "--seed", 2)["tables"]["formation"]
    for target, mean, error in zip(*map(check.get, ("target", "mean", "std_error")), strict=True):
        assert abs(mean - target) < 4 * error


def test_the_mean_field_gives_the_cross_section_that_monte_carlo_does(run):
    call = netest(BY_GROUP + " + degree(1:2)", "110,70,85,45", 30)
    fit = run.json(*call)["tables"]
    wanted = run.json("ergm", *call[1:5], "--seed", 1)["tables"]["coefficients"]
    assert fit["coefficients"]["std_error"] == pytest.approx(wanted["std_error"], rel=0.08)
    for found, estimate, error in zip(
        fit["statistics"]["cross_sectional"], wanted["estimate"], wanted["std_error"], strict=True
    ):
        assert abs(found - estimate) < 0.12 * error


def test_many_statistics_are_not_mistaken_for_a_chain_that_does_not_settle(tiewise):
    people, regions = 3000, 14
    rows = "".join(f"{k},r{k % regions:02}\n" for k in range(people))
    (tiewise.folder / "nodes.csv").write_text("id,region\n" + rows)
    (tiewise.folder / "data.yaml").write_text("nodes: nodes.csv\n")
    mixing = [15 if first == second else 30 for second in range(regions) for first in range(second + 1)]
    targets = ",".join(map(str, [sum(mixing), *mixing[1:], 1600]))
    formula = "edges + nodemix('region') + concurrent"
    fit = tiewise.json("netest", ".", formula, "--target-stats", targets, "--duration", 50, "--seed", 1)
    assert max(fit["tables"]["effort"]["sweeps"]) < 30


def test_durations_may_differ_by_what_the_formula_lacks(run):
    """The cross-section has too few of the long ties, so it is neither a first guess nor a run's start."""
    run(*netest("edges", "300", "4,200"), "--dissolution", BY_GROUP, "--out", "lacking.json")
    result = run.json("netdx", "lacking.json", "--nsim", 20, "--nsteps", 30, "--seed", 2)
    assert result["tables"]["formation"]["mean"] == pytest.approx([300], rel=0.05)
    run(*netest("edges", "300", "100,600"), "--dissolution", BY_GROUP, "--out", "lacking.json")
    result = run.json("netdx", "lacking.json", "--nsim", 20, "--nsteps", 200, "--seed", 2)
    assert result["tables"]["formation"]["mean"] == pytest.approx([300], rel=0.05)


def test_a_runaway_from_the_size_correction_is_named(run):
    run(*netest("edges", "100", 3), "--out", "mixed.json")
    rates = ["inf.prob=0", "inf.prob.g2=0", "a.rate=0.02", "a.rate.g2=0", "ds.rate=0", "ds.rate.g2=0.05"]
    words = [word for rate in rates for word in ("--param", rate)]
    message = run.error("netsim", "mixed.json", *words, "--init", "i.num=1", "--seed", 1, status=3)
    assert "correction for the population's size" in message


def test_standard_errors_match_the_spread_over_seeds(run):
    run(*netest("edges", "60", 5), "--method", "approximation", "--out", "sparse.json")
    words = ["netdx", "sparse.json", "--nsim", 2, "--nsteps", 300, "--monitor", "edges + isolates"]
    results = [run.json(*words, "--seed", seed)["tables"] for seed in range(40)]
    assert results[0]["formation"]["term"] == ["edges", "isolates"]
    assert results[0]["formation"]["target"] == [60, None]
    for table in ("formation", "duration", "dissolution"):
        spread = stdev(result[table]["mean"][-1] for result in results)
        assert 0.7 < fmean(result[table]["std_error"][-1] for result in results) / spread < 1.4


def test_a_short_run_has_the_right_ages_and_claims_no_precision(run):
    run(*netest("edges", "2000", 500), "--method", "approximation", "--out", "long.json")
    result = run.json("netdx", "long.json", "--nsim", 2, "--nsteps", 5, "--seed", 1)
    assert result["tables"]["duration"]["mean"] == pytest.approx([500], rel=0.06)
    assert result["tables"]["duration"]["std_error"] == [None]
    assert result["values"]["verdict"] == "unsure"


def test_a_survey_gives_its_targets_and_durations(run):
    survey = ["sim.partners", "edges + nodematch('community')", "--population", 600]
    fit = run.json("netest", *survey, "--seed", 1)
    wanted = run.json("targets", *survey)["tables"]
    assert fit["values"]["nodes"] == 600
    assert fit["tables"]["statistics"]["target"] == pytest.approx(wanted["statistics"]["value"])
    assert 50 < fit["tables"]["dissolution"]["duration"][0] < 80
    assert "--population" in run.error("netest", *survey[:2])


def test_a_network_gives_its_own_statistics_as_targets(run):
    run(
        "netest",
        "flomarriage",
        "edges + nodecov('wealth')",
        "--duration",
        4,
        "--seed",
        1,
        "--out",
        "flo.json",
    )
    assert run.json("netdx", "flo.json", "--seed", 1)["tables"]["formation"]["target"] == [20, 2168]


def test_threads_do_not_change_the_results(run):
    results = []
    for threads in (1, 3):
        fit = run.json(*netest("edges + concurrent", "30,6", 4), "--threads", threads, "--out", "same.json")
        check = run.json("netdx", "same.json", "--nsteps", 40, "--seed", 1, "--threads", threads)
        results.append((fit["tables"], check["tables"]))
    assert results[0] == results[1]


def test_targets_beyond_a_dynamic_network_leave_no_fit(run):
    done = run(*netest("edges + isolates", "400,0", 8), "--out", "none.json", status=3)
    assert "'isolates' has the long-run mean" in done.stderr
    assert not (run.folder / "none.json").exists()
    assert "has not converged" in run.error("netdx", "none.json.unconverged", status=3)
    assert run.json("diagnose", "none.json.unconverged")["values"]["converged"] is False


def test_a_binding_cap_is_said_to_shorten_ties(run):
    assert "not 5, because under bd" in " ".join(
        run.text(*netest("edges", "40", 5), "--constraints", "bd(maxout=1)").split()
    )


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (netest("edges", "60", 0.5), 2, "must be from 1"),
        (netest("edges", "60", "5,5"), 2, "It has 2, and --dissolution has 1"),
        ([*netest("edges", "60", 100), "--departure-rate", 0.01], 2, "50.25"),
        ([*netest("edges", "60", 5), "--dissolution", "edges + triangle"], 2, "cannot have triangle"),
        ([*netest("edges", "60", "5,9"), "--dissolution", BY_GROUP, "--method", "approximation"], 2, "first"),
        ([*netest("edges", "60", 5), "--constraints", "bd(minout=1)"], 2, "cannot have the constraint"),
        ([*netest("edges", "60", 5), "--tie-age", "age"], 2, "--tie-age"),
        (netest("meandeg", "0.6", 5), 2, "needs the term edges"),
        (netest("edges + concurrent", "40,60", 5), 3, "concurrent"),
        (netest("edges", "15000", 2), 3, "13266.7"),
        ([*SCHOOL, "--constraints", "bd(maxout=3)"], 2, "breaks the constraint bd"),
        ([*SCHOOL, "--constraints", "blocks('Sex', levels2=1)"], 2, "breaks the constraint blocks"),
        (["netest", "people/nodes.csv", *netest("edges", "60", 5)[2:]], 2, "`nodes: nodes.csv`"),
        (["netest", "samplike", "edges", "--duration", 5], 2, "directed"),
        (["netdx", "short.json", "--static", "--nsteps", 5], 2, "--nsteps"),
        (["netdx", "short.json", "--monitor", "degre(1)"], 2, "Did you mean 'degree'?"),
        (["simulate", "short.json"], 2, "netdx"),
        (["gof", "short.json"], 2, "netdx"),
        (["report", "short.json", "--out", "report.html"], 2, "netdx"),
    ],
)
def test_bad_input_is_named(run, words, status, message):
    assert message in run.error(*words, status=status)


def test_other_fits_are_refused(run):
    run("ergm", "flomarriage", "edges", "--out", "ergm.json")
    assert "tiewise netest" in run.error("netdx", "ergm.json")


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("effort", "sweeps", 0),
        ("effort", "closing", 1),
        ("statistics", "cross_sectional", None),
        ("statistics", "target", -1),
        ("dissolution", "duration", 0),
    ],
)
def test_a_damaged_fit_is_refused(run, table, column, value):
    fit = json.loads((run.folder / "short.json").read_text())
    fit["tables"][table][column][0] = value
    (run.folder / "damaged.json").write_text(json.dumps(fit))
    assert "damaged.json" in run.error("netdx", "damaged.json")


def test_a_fit_goes_into_a_table_and_its_check_into_a_figure(run):
    assert "-1.53" in run.text("table", "short.json")
    run("netdx", "short.json", "--nsim", 2, "--nsteps", 5, "--plot", "check.svg")
    figure = (run.folder / "check.svg").read_text()
    assert all(title in figure for title in ("duration of edges", "dissolution of edges", "Target"))


def test_a_fit_in_the_first_format_still_opens(tiewise, data_folder):
    result = tiewise.json("netdx", data_folder / "dynamic" / "format1.json", "--seed", 1)
    assert result["tables"]["formation"]["mean"] == pytest.approx([12, 4, 4], abs=0.5)
