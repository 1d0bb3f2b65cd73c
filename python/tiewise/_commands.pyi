# `make reference` writes this file from the commands' own tables.
# fmt: off
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias

from ._data import Data
from ._fit import Fit
from ._library import Path
from ._progress import Progress
from ._result import Result
from ._shown import ModelTable, Predictions, Report
from ._step import Step

Numbers: TypeAlias = float | str | Iterable[float] | Mapping[str, float]
Strings: TypeAlias = float | str | Iterable[Any] | Mapping[str, Any]

__all__ = [
    "import_",
    "describe",
    "data",
    "stats",
    "terms",
    "balance",
    "targets",
    "check",
    "ergm",
    "tergm",
    "saom",
    "simulate",
    "select",
    "meta",
    "netest",
    "netdx",
    "netsim",
    "diagnose",
    "gof",
    "test",
    "interpret",
    "predict",
    "table",
    "report",
    "batch",
    "merge",
    "help",
]

def import_(
    *arguments: Any,
    role: Strings | None = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    missing: Strings | None = None,
    ignore: Strings | None = None,
    tie_if: Strings | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Look at some files, say what they hold, and write a manifest to edit. Its arguments: FILE....

    The manifest is data.yaml, unless `out` names another. It is loaded once, to check it. What the
    files cannot tell, such as the meaning of a code, is refused with the cause, and the manifest has
    the likely answers as comments. The table `files` gives each file's role.

    role=FILE=ROLE: What a file is, where its contents do not tell: edges, matrix, spells, nominations,
        nodes, second_mode, attributes, dyadic, presence, egos or alters. Repeat it for each.
    directed=True: The networks are directed.
    undirected=True: The networks are undirected.
    missing=LIST: Codes among the ties or nominations that mean a missing answer.
    ignore=LIST: Codes for someone outside the node table, whose ties are dropped.
    tie_if=CONDITION: Which ratings or weights are ties, as in "value >= 2".
    encoding=NAME: The encoding of the text files, such as windows-1252. By default, UTF-8.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def describe(
    *arguments: Any,
    by: str | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Count the nodes and ties of a data set. Its arguments: DATA.

    Shows what tiewise read. The table waves has each wave's ties, density among the observed pairs,
    mean degree, missing dyads and isolates; changes has what formed and dissolved between waves, among
    the pairs observed at both; attributes summarises the node table; and mixing counts ties by the
    levels of `by`.

    A panel also has behaviors, behavior_changes, and variables, with the ranges, means and mean
    similarities that an actor-oriented model uses. An egocentric sample has degrees, and a dynamic
    network spells. With groups, each table has a column group.

    plot() draws the network, coloured by `by`.

    by=ATTR: Count ties by the levels of this attribute at their two ends.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def data(
    *arguments: Any,
    folder: Path | bool | None = None,
    format: Literal["csv", "graphml", "gml", "pajek", "dl"] | None = None,
    export: Strings | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    threads: int | None = None,
    out: Path | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    progress: Progress | bool | None = None,
) -> Data:
    """Give a data set as tables, or write it out as CSV or graph files. Its arguments: DATA.

    The result holds all the node-level data as tiewise read it, in the tables that a saved fit has.

    folder=FOLDER: Write the data set to a new folder, as plain CSV files with a manifest.
    format=csv|graphml|gml|pajek|dl: With `folder`: the format of the file of each network and wave.
        Default: csv.
    export=GRAPH: Write one network at one wave to a file whose name ends in .graphml, .gml, .net or
        .dl.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def stats(
    *arguments: Any,
    uncentered: Strings | None = None,
    both_ways: bool | None = None,
    max_degree: int | None = None,
    model_type: int | None = None,
    free_overlap: bool | None = None,
    impute: Strings | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    threads: int | None = None,
    out: Path | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Count a formula's statistics on a network. Its arguments: DATA FORMULA....

    Gives the observed value of each statistic in one or more ERGM formulas, as summary() does in R. The
    table `statistics` has the columns term, value and meaning. A missing tie counts as absent. They are
    summed over groups, and with an operator such as Form() over the transitions between waves.

    Formulas that start with a variable of two or more waves are actor-oriented, unless `wave` is given.
    Their statistics are the targets of the method of moments, summed over periods, and the table
    `rates` has each period's distance.

    uncentered=LIST: SAOM: the covariates to use as they are, not less their mean.
    both_ways=True: SAOM: allow changes up and down even in a period whose observed changes all go one
        way.
    max_degree=N: SAOM: nobody may name more than this many others.
    model_type=N: SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4
        to 6: of a pair that meets, one, both, or the two jointly.
    free_overlap=True: SAOM: do not keep dependent networks nested or disjoint because they are so at
        every wave.
    impute=LIST: Temporal ERGM: fill in the missing ties of waves that a transition starts from. Any of
        previous, next, 0 and 1, tried in turn.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def terms(
    *arguments: Any,
    data: Any = None,
    threads: int | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """List the terms and effects that a formula can use, or explain one. Its arguments: [NAME].

    Lists the ERGM terms and the effects of actor-oriented models, or explains one: its arguments, their
    defaults, the networks that it suits, and an example. The tables `terms`, `arguments` and `effects`
    hold the same. With `data`, the table `usable` has each effect that suits those data, as it is
    typed.

    data=DATA: List only the effects that this panel can have, with its variables.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def balance(
    *arguments: Any,
    sizes: Numbers | None = None,
    mean_degree: Numbers | None = None,
    rule: Literal["mean", "first", "second"] | None = None,
    weight: float | None = None,
    within: Numbers | None = None,
    names: Strings | None = None,
    threads: int | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Reconcile two groups' reports of the ties between them. Its arguments: none.

    Each group claims its size times its mean degree, and the two claims must be one number. The result
    has the values edges, weight (of the first claim) and gap (the first less the second), and the table
    groups. With the survey itself, `targets` does this for every statistic.

    sizes=N1,N2: The number of people in each group.
    mean_degree=D1,D2: The mean number of partners in the other group that each reports; NA if it was
        not asked.
    rule=mean|first|second: Take the midpoint of the two claims, or believe one group. Default: mean.
    weight=W: In place of a rule: the weight of the first group's claim, from 0 to 1.
    within=D1,D2: Each group's mean number of partners in its own group, for the share of its ties that
        cross.
    names=A,B: What to call the groups.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def targets(
    *arguments: Any,
    population: int | None = None,
    group_sizes: Strings | None = None,
    rule: Literal["mean", "first", "second"] | None = None,
    weight: float | None = None,
    sides: str | None = None,
    tie_age: Strings | None = None,
    dissolution: str | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    threads: int | None = None,
    out: Path | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Estimate a population's network statistics from an egocentric sample. Its arguments: DATA FORMULA.

    The table statistics has each weighted estimate and its standard error, and covariance has their
    covariance. If the alters have tie ages, durations has the mean duration. If the sample has two
    sides, sides has the ties between them as each reports them, with a warning if they differ by more
    than sampling error.

    population=N: The number of people that an egocentric sample stands for.
    group_sizes=LIST: Reweight the egos to the population's known group sizes, as in
        sex:F=1200,sex:M=800.
    rule=mean|first|second: Which side's reports of the ties between two sides to believe. Default:
        mean.
    weight=W: In place of a rule: the weight of the first side's reports, from 0 to 1.
    sides=ATTR: The attribute whose two values, in sorted order, are the sides. The default is group.
    tie_age=COLUMN: The alters' column of tie ages, in time steps. The default is tie_age.
    dissolution=FORMULA: A duration for each kind of tie, as netest takes them: "edges +
        nodematch('community')".
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def check(
    *arguments: Any,
    target_stats: Strings | None = None,
    constraints: str | None = None,
    offset_coef: Numbers | None = None,
    population: int | None = None,
    group_sizes: Strings | None = None,
    rule: Literal["mean", "first", "second"] | None = None,
    weight: float | None = None,
    sides: str | None = None,
    uncentered: Strings | None = None,
    both_ways: bool | None = None,
    max_degree: int | None = None,
    model_type: int | None = None,
    free_overlap: bool | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    threads: int | None = None,
    out: Path | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Say, without fitting, whether a model's targets can be met and its terms told apart. Its arguments:
    DATA FORMULA....

    The targets are `target_stats`, or else those of the egocentric sample or network. The table terms
    has each one's range given those before it, and its status: free, implied, infeasible or unchecked.
    The table freedom counts the degrees of freedom that remain in mixing and, under a cap, in degrees.
    An impossible target is a finding, not an error: the value feasible is false, and the exit status 0.

    For actor-oriented formulas it gives what stats does, and says without fitting whether an effect is
    not identified or the waves are too far apart.

    target_stats=LIST: The means that the statistics should have: numbers in formula order, or
        NAME=NUMBER in any order. An offset takes none.
    constraints=FORMULA: Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))".
    offset_coef=LIST: The coefficients of the offset() statistics, in order. Only -Inf and Inf limit the
        targets.
    population=N: The number of people that an egocentric sample stands for.
    group_sizes=LIST: Reweight the egos to the population's known group sizes, as in
        sex:F=1200,sex:M=800.
    rule=mean|first|second: Which side's reports of the ties between two sides to believe. Default:
        mean.
    weight=W: In place of a rule: the weight of the first side's reports, from 0 to 1.
    sides=ATTR: The attribute whose two values, in sorted order, are the sides. The default is group.
    uncentered=LIST: SAOM: the covariates to use as they are, not less their mean.
    both_ways=True: SAOM: allow changes up and down even in a period whose observed changes all go one
        way.
    max_degree=N: SAOM: nobody may name more than this many others.
    model_type=N: SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4
        to 6: of a pair that meets, one, both, or the two jointly.
    free_overlap=True: SAOM: do not keep dependent networks nested or disjoint because they are so at
        every wave.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def ergm(
    *arguments: Any,
    method: Literal["mle", "mple", "cd"] | None = None,
    constraints: str | None = None,
    offset_coef: Numbers | None = None,
    no_loglik: bool | None = None,
    start: Any = None,
    time_limit: float | None = None,
    mc_error: float | None = None,
    max_t_ratio: float | None = None,
    loglik_error: float | None = None,
    target_stats: Strings | None = None,
    population: int | None = None,
    group_sizes: Strings | None = None,
    rule: Literal["mean", "first", "second"] | None = None,
    weight: float | None = None,
    sides: str | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    each: bool | None = None,
    seed: int | None = None,
    threads: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    no_data: bool | None = None,
    estimate: str | None = None,
    eval_loglik: bool | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Fit:
    """Fit an exponential random graph model. Its arguments: DATA FORMULA.

    Dyad-independent models are fitted exactly, others by Monte Carlo maximum likelihood, which runs
    until it has converged and needs no tuning. A model that is degenerate or has no finite estimate is
    exit 3.

    On groups it fits one model to them all, with the statistics summed. On an egocentric sample it fits
    the sample's targets, with design-based standard errors.

    The result has the table coefficients, and the values converged, loglik, loglik_mc_error, aic, bic
    and dyads. Save it with `out` for the commands that check, interpret and report a fit.

    plot() draws the coefficients, with 95% intervals.

    method=mle|mple|cd: Maximum likelihood; or maximum pseudo-likelihood or contrastive divergence,
        which only approximate it and have unreliable standard errors. Default: mle.
    constraints=FORMULA: Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))".
    offset_coef=LIST: The coefficients of the offset() statistics, in order. -Inf forbids what one
        counts.
    no_loglik=True: Skip the log-likelihood, AIC and BIC.
    start=FIT: Start from a saved fit's coefficients, matched by name. New terms start at 0.
    time_limit=SECONDS: Stop after this long. A fit that has not converged by then is exit 3.
    mc_error=SHARE: The largest Monte Carlo error of a coefficient, in standard errors. Default: 0.03.
    max_t_ratio=T: Converged means every t-ratio under this, on 4/T^2 fresh effective draws. Default:
        0.1.
    loglik_error=UNITS: The largest Monte Carlo error of the log-likelihood. By default 0.05, or a
        fiftieth of the root of the gain over the dyad-independent terms if that is more.
    target_stats=LIST: The means that the statistics should have: numbers in formula order, or
        NAME=NUMBER in any order. An offset takes none.
    population=N: The number of people that an egocentric sample stands for.
    group_sizes=LIST: Reweight the egos to the population's known group sizes, as in
        sex:F=1200,sex:M=800.
    rule=mean|first|second: Which side's reports of the ties between two sides to believe. Default:
        mean.
    weight=W: In place of a rule: the weight of the first side's reports, from 0 to 1.
    sides=ATTR: The attribute whose two values, in sorted order, are the sides. The default is group.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    each=True: Fit the model to every group by itself, in parallel. `tiewise meta` combines the saved
        fits.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    checkpoint=STATES: Keep the fit's progress in this folder. The same call then resumes it, with the
        same result.
    checkpoint_every=SECONDS: How often that progress is saved, unless the disk is too slow for that.
        Default: 5.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    no_data=True: Leave the node-level data out of the saved fit.
    """

def tergm(
    *arguments: Any,
    method: Literal["mle", "mple", "cd"] | None = None,
    constraints: str | None = None,
    offset_coef: Numbers | None = None,
    no_loglik: bool | None = None,
    start: Any = None,
    time_limit: float | None = None,
    mc_error: float | None = None,
    max_t_ratio: float | None = None,
    loglik_error: float | None = None,
    impute: Strings | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    each: bool | None = None,
    seed: int | None = None,
    threads: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    no_data: bool | None = None,
    estimate: str | None = None,
    eval_loglik: bool | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Fit:
    """Fit a temporal ERGM to the waves of a network. Its arguments: DATA FORMULA.

    Models each wave given the one before it, by conditional maximum likelihood. Form() holds the terms
    for new ties and Persist() or Diss() those for old ones; Cross(), or no operator, those of the later
    wave; and Change() those of the dyads that differ. Statistics are summed over the transitions, and
    over any groups.

    The result is as for ergm. `tiewise simulate FIT `steps` K` runs the fitted process forward.

    plot() draws the coefficients, with 95% intervals.

    method=mle|mple|cd: Maximum likelihood; or maximum pseudo-likelihood or contrastive divergence,
        which only approximate it and have unreliable standard errors. Default: mle.
    constraints=FORMULA: Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))".
    offset_coef=LIST: The coefficients of the offset() statistics, in order. -Inf forbids what one
        counts.
    no_loglik=True: Skip the log-likelihood, AIC and BIC.
    start=FIT: Start from a saved fit's coefficients, matched by name. New terms start at 0.
    time_limit=SECONDS: Stop after this long. A fit that has not converged by then is exit 3.
    mc_error=SHARE: The largest Monte Carlo error of a coefficient, in standard errors. Default: 0.03.
    max_t_ratio=T: Converged means every t-ratio under this, on 4/T^2 fresh effective draws. Default:
        0.1.
    loglik_error=UNITS: The largest Monte Carlo error of the log-likelihood. By default 0.05, or a
        fiftieth of the root of the gain over the dyad-independent terms if that is more.
    impute=LIST: Temporal ERGM: fill in the missing ties of waves that a transition starts from. Any of
        previous, next, 0 and 1, tried in turn.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    each=True: Fit the model to every group by itself, in parallel. `tiewise meta` combines the saved
        fits.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    checkpoint=STATES: Keep the fit's progress in this folder. The same call then resumes it, with the
        same result.
    checkpoint_every=SECONDS: How often that progress is saved, unless the disk is too slow for that.
        Default: 5.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    no_data=True: Leave the node-level data out of the saved fit.
    """

def saom(
    *arguments: Any,
    conditional: Strings | None = None,
    offset_coef: Numbers | None = None,
    fixed_rates: Numbers | None = None,
    uncentered: Strings | None = None,
    both_ways: bool | None = None,
    max_degree: int | None = None,
    model_type: int | None = None,
    free_overlap: bool | None = None,
    start: Any = None,
    time_limit: float | None = None,
    mc_error: float | None = None,
    max_t_ratio: float | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    each: bool | None = None,
    seed: int | None = None,
    threads: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    no_data: bool | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Fit:
    """Fit a stochastic actor-oriented model (SIENA) to two or more waves. Its arguments: DATA FORMULA....

    Takes one formula for each dependent network or behaviour, with RSiena's short names. The method of
    moments runs until it has converged and needs no reruns. An effect that diverges or is not
    identified is exit 3.

    The result has the tables coefficients, rates and, for test() effects, score_tests; and the values
    converged and max_convergence. Save it with `out` for the commands that check, interpret and report
    a fit.

    plot() draws the coefficients, with 95% intervals.

    conditional=VARIABLE: Run each period until this variable has changed as much as observed; none runs
        it for a set time. By default a lone dependent variable is conditioned on, unless actors join or
        leave.
    offset_coef=LIST: The coefficients of the offset() effects, in order.
    fixed_rates=LIST: Basic rates to hold, by variable and then period, with NA for those to estimate.
        The fit is then unconditional.
    uncentered=LIST: SAOM: the covariates to use as they are, not less their mean.
    both_ways=True: SAOM: allow changes up and down even in a period whose observed changes all go one
        way.
    max_degree=N: SAOM: nobody may name more than this many others.
    model_type=N: SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4
        to 6: of a pair that meets, one, both, or the two jointly.
    free_overlap=True: SAOM: do not keep dependent networks nested or disjoint because they are so at
        every wave.
    start=FIT: Start from a saved fit's coefficients and rates, matched by name. New effects start at 0.
    time_limit=SECONDS: Stop after this long. A fit that has not converged by then is exit 3.
    mc_error=SHARE: The largest Monte Carlo error of a coefficient, in standard errors. Default: 0.05.
    max_t_ratio=T: Converged means every t-ratio under this, on at least 10/T^2 fresh runs. Default:
        0.1.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    each=True: Fit the model to every group by itself, in parallel. `tiewise meta` combines the saved
        fits.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    checkpoint=STATES: Keep the fit's progress in this folder. The same call then resumes it, with the
        same result.
    checkpoint_every=SECONDS: How often that progress is saved, unless the disk is too slow for that.
        Default: 5.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    no_data=True: Leave the node-level data out of the saved fit.
    """

def simulate(
    *arguments: Any,
    coef: Numbers | None = None,
    constraints: str | None = None,
    nsim: int | None = None,
    networks: Path | bool | None = None,
    steps: int | None = None,
    impute: Strings | None = None,
    rates: Numbers | None = None,
    panels: Path | bool | None = None,
    uncentered: Strings | None = None,
    both_ways: bool | None = None,
    max_degree: int | None = None,
    model_type: int | None = None,
    free_overlap: bool | None = None,
    survey: Path | bool | None = None,
    egos: int | None = None,
    oversample: Strings | None = None,
    duration: float | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    seed: int | None = None,
    threads: int | None = None,
    shard: Strings | None = None,
    slurm: int | None = None,
    sbatch: Strings | None = None,
    no_submit: bool | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    output: Literal["network", "stats"] | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    executor: Any = None,
    shards: int | None = None,
    progress: Progress | bool | None = None,
) -> Any:
    """Draw networks or panels from a fit, or from formulas with given coefficients. Its arguments: FIT |
    DATA FORMULA....

    An ERGM's draws are close to independent: the burn-in and the steps between them follow from how
    fast the chains mix. A temporal ERGM draws each transition from its observed wave, or with `steps`
    runs forward. An actor-oriented model runs each period from its observed wave, for a set time.

    The result has the tables summary (each statistic's mean and standard deviation), draws and, for an
    actor-oriented model, distances. `survey` writes an egocentric sample in their place.

    plot() draws each statistic's draws and density; with `steps`, the ties at each step.

    coef=LIST: One coefficient for each statistic or decay, and for each offset that the formula gives
        none. With a fit, they replace its estimates.
    constraints=FORMULA: Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))".
    nsim=N: How many networks or runs to draw. With `panels` the default is 1. Default: 100.
    networks=FOLDER: Write the networks to a new folder, as edge lists with a manifest; `wave` K then
        picks one.
    steps=K: Temporal ERGM: run on for K steps from the last wave, or from `wave`. With `networks`,
        `nsim` is then 1 by default.
    impute=LIST: Temporal ERGM: fill in the missing ties of waves that a transition starts from. Any of
        previous, next, 0 and 1, tried in turn.
    rates=LIST: SAOM: the basic rates, by variable and then period, or one for each variable. With a
        fit, they replace its estimates.
    panels=FOLDER: SAOM: draw whole panels from the first wave on, and write them to a new folder that
        saom reads. Several become its groups.
    uncentered=LIST: SAOM: the covariates to use as they are, not less their mean.
    both_ways=True: SAOM: allow changes up and down even in a period whose observed changes all go one
        way.
    max_degree=N: SAOM: nobody may name more than this many others.
    model_type=N: SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4
        to 6: of a pair that meets, one, both, or the two jointly.
    free_overlap=True: SAOM: do not keep dependent networks nested or disjoint because they are so at
        every wave.
    survey=FOLDER: Write an egocentric sample of one simulated network, or, given DATA alone, of that
        network.
    egos=N: How many people that sample asks; by default everyone.
    oversample=LIST: Draw some groups more often, and weight the egos to match: community:rural=2.
    duration=D: Give the sample's ties ages, as if they lasted this many time steps on average.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    shard=I/N: Do only part I of N, from 1. It needs a seed; `tiewise merge` joins the saved parts.
    slurm=N: Submit N parts as a Slurm job array, and a job that merges them into `out`.
    sbatch=NAME=VALUE: An option of sbatch for those jobs, such as time=2:00:00. Repeat it for each.
    no_submit=True: Only write the scripts of `slurm`.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def select(
    *arguments: Any,
    candidates: Strings | None = None,
    alpha: float | None = None,
    nsim: Strings | None = None,
    start: Any = None,
    conditional: Strings | None = None,
    uncentered: Strings | None = None,
    fixed_rates: Strings | None = None,
    max_degree: Strings | None = None,
    both_ways: bool | None = None,
    model_type: Strings | None = None,
    free_overlap: bool | None = None,
    constraints: str | None = None,
    no_loglik: bool | None = None,
    offset_coef: Strings | None = None,
    time_limit: Strings | None = None,
    mc_error: Strings | None = None,
    max_t_ratio: Strings | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    seed: int | None = None,
    threads: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    no_data: bool | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Fit:
    """Build an actor-oriented model or an ERGM by forward selection. Its arguments: DATA FORMULA....

    Fits the baseline and score-tests the first block of candidates. If the block is significant, it
    adds the candidates that are significant themselves, or else the strongest, and refits from the last
    estimates. Then it takes the next block.

    The result is the last fit, which `out` saves for the other commands, with the trail in the table
    steps.

    plot() draws the last fit's coefficients, with 95% intervals.

    candidates=BLOCK: Terms to test jointly, as one or more formulas joined by ';'. Give it again for
        each later block.
    alpha=LEVEL: A test is significant if its p is under this. Default: 0.05.
    nsim=N: The simulations behind each score test. By default, as for test.
    start=FIT: Start the baseline from a saved fit's coefficients.
    conditional=VARIABLE: As for saom.
    uncentered=LIST: As for saom.
    fixed_rates=LIST: As for saom.
    max_degree=N: As for saom.
    both_ways=True: As for saom.
    model_type=N: As for saom.
    free_overlap=True: As for saom.
    constraints=FORMULA: As for ergm.
    no_loglik=True: As for ergm.
    offset_coef=LIST: The coefficients of the baseline's offsets, in order.
    time_limit=SECONDS: The longest that each fit may take.
    mc_error=SHARE: The largest Monte Carlo error of a coefficient, in standard errors.
    max_t_ratio=T: A fit has converged when every t-ratio is under this.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    checkpoint=STATES: Keep the fit's progress in this folder. The same call then resumes it, with the
        same result.
    checkpoint_every=SECONDS: How often that progress is saved, unless the disk is too slow for that.
        Default: 5.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    no_data=True: Leave the node-level data out of the saved fit.
    """

def meta(
    *arguments: Any,
    terms: Strings | None = None,
    max_std_error: float | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Combine the fits of one model to many groups. Its arguments: FIT...|TABLE.

    Takes the fits that `each` saved, one saved fit for each group, or a table with the columns group,
    term, estimate and std_error.

    The table meta has each coefficient's mean and its standard deviation between groups, by Snijders
    and Baerveldt's method and by maximum likelihood; Cochran's Q; and Fisher's combinations of the one-
    sided tests. left_out says which estimates were not used, and why.

    plot() draws a forest plot for each coefficient.

    terms=LIST: The coefficients to combine and draw, by name. By default, all.
    max_std_error=SE: Leave out an estimate whose standard error is this or more. Default: 10.
    encoding=NAME: The encoding of TABLE, such as windows-1252. By default, UTF-8.
    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def netest(
    *arguments: Any,
    target_stats: Strings | None = None,
    constraints: str | None = None,
    offset_coef: Numbers | None = None,
    dissolution: str | None = None,
    duration: Numbers | None = None,
    departure_rate: float | None = None,
    method: Literal["dynamic", "approximation"] | None = None,
    population: int | None = None,
    group_sizes: Strings | None = None,
    rule: Literal["mean", "first", "second"] | None = None,
    weight: float | None = None,
    sides: str | None = None,
    tie_age: Strings | None = None,
    start: Any = None,
    time_limit: float | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    seed: int | None = None,
    threads: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    out: Path | None = None,
    no_data: bool | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Fit:
    """Fit a dynamic network to target statistics and tie durations. Its arguments: DATA FORMULA.

    Finds the formation coefficients at which a network whose ties last the given durations has the
    targets as its long-run means, and confirms that on a fresh simulation. DATA is a population, with
    `target_stats`; or an egocentric sample, with `population`; or a network, whose own statistics are
    the default targets. The targets are checked first. One that cannot be reached is exit 3.

    The result has the tables coefficients, dissolution and statistics. Save it with `out` for netdx and
    netsim.

    target_stats=LIST: The means that the statistics should have: numbers in formula order, or
        NAME=NUMBER in any order. An offset takes none.
    constraints=FORMULA: Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))".
    offset_coef=LIST: The cross-sectional coefficients of the offset() statistics, in order. -Inf
        forbids what one counts.
    dissolution=FORMULA: What the durations differ by: edges, or edges plus one nodematch or nodemix
        term. Default: edges.
    duration=LIST: The mean duration of a tie in time steps, for each dissolution statistic: first for
        the ties that no later one counts. For an egocentric sample the default is the mean age of its
        ties.
    departure_rate=RATE: Each person's chance of leaving in a step, for which the adjusted dissolution
        makes up. Default: 0.
    method=dynamic|approximation: Make the dynamic network hit the targets, or give EpiModel's
        coefficients, which miss them at short durations. Default: dynamic.
    population=N: The number of people that an egocentric sample stands for.
    group_sizes=LIST: Reweight the egos to the population's known group sizes, as in
        sex:F=1200,sex:M=800.
    rule=mean|first|second: Which side's reports of the ties between two sides to believe. Default:
        mean.
    weight=W: In place of a rule: the weight of the first side's reports, from 0 to 1.
    sides=ATTR: The attribute whose two values, in sorted order, are the sides. The default is group.
    tie_age=COLUMN: The alters' column of tie ages, in time steps. The default is tie_age.
    start=FIT: Start from the coefficients of a saved fit of netest, matched by name.
    time_limit=SECONDS: Stop after this long. A fit that has not converged by then is exit 3.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    checkpoint=STATES: Keep the fit's progress in this folder. The same call then resumes it, with the
        same result.
    checkpoint_every=SECONDS: How often that progress is saved, unless the disk is too slow for that.
        Default: 5.
    out=FILE: Save the result.
    no_data=True: Leave the node-level data out of the saved fit.
    """

def netdx(
    *arguments: Any,
    nsim: int | None = None,
    nsteps: int | None = None,
    static: bool | None = None,
    monitor: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Check that a dynamic network keeps to its targets and durations. Its arguments: FIT.

    Simulates a fit of netest on its closed population. The tables formation, duration and dissolution
    set each mean beside its target, with a standard error that allows for autocorrelation. The value
    verdict is on target, off target or unsure; the exit status is 0 for all three.

    plot() draws each statistic over time, beside its target.

    nsim=N: The number of runs, by default 10; with `static`, of draws, by default 1000.
    nsteps=N: The steps of each run. By default 50 times the longest duration, and at least 500.
    static=True: Draw from the cross-sectional model instead.
    monitor=FORMULA: More statistics to follow, such as "degree(0:3)".
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def netsim(
    *arguments: Any,
    type: Literal["SI", "SIR", "SIS"] | None = None,
    model: Any = None,
    param: Strings | None = None,
    init: Strings | None = None,
    param_table: Any = None,
    random_param: Strings | None = None,
    scenarios: Any = None,
    baseline: Strings | None = None,
    nsim: int | None = None,
    nsteps: int | None = None,
    save_state: Path | None = None,
    from_state: Path | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    track_every: int | None = None,
    on_step: Callable[[Step], object] | None = None,
    level: float | None = None,
    trees: int | None = None,
    figure: Literal["curves", "tree"] | None = None,
    show: Strings | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    seed: int | None = None,
    threads: int | None = None,
    shard: Strings | None = None,
    slurm: int | None = None,
    sbatch: Strings | None = None,
    no_submit: bool | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    executor: Any = None,
    shards: int | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Simulate an epidemic on a dynamic network. Its arguments: FIT... | DATA.

    The network is a fit of netest, a layer for each fit, or is observed. SI, SIR and SIS have
    EpiModel's parameters: inf.prob, act.rate, rec.rate, inter.eff, inter.start, a.rate, ds.rate,
    di.rate and dr.rate, with .g2 for the second of two groups.

    The result has the tables epidemic (means over time), bands, runs, transmissions, outcomes and
    totals. Scenarios share their random numbers, and the table averted compares them. The table drift
    sets the networks' statistics beside their targets.

    plot() draws the epidemic over time, or its transmission tree.

    type=SI|SIR|SIS: The disease: lifelong, with immunity after it, or without. Default: SI.
    model=FILE: A disease model in YAML, in place of `type`.
    param=NAME=VALUE: A parameter, such as inf.prob=0.3, or a list by time since infection:
        inf.prob=0.9,0.1. Repeat it for each.
    init=NAME=COUNT: How many people start in a state, such as i.num=10. Repeat it for each.
    param_table=FILE: Parameters in a table with the columns param, value and type. `param` overrides
        it.
    random_param=NAME=DISTRIBUTION: A parameter that is drawn for each run, such as
        "inf.prob=uniform(0.2,0.6)". Repeat it for each.
    scenarios=FILE: Scenarios in a table with the columns .scenario.id and .at, then the parameters that
        change.
    baseline=SCENARIO: The scenario that the others are compared with. By default, the first.
    nsim=N: Runs of each scenario. With `from_state` the default is one for each state. Default: 20.
    nsteps=N: The last time of a run. Time 1 is the initial state. Default: 100.
    save_state=STATES: Save the end of each run in this folder, as a burn-in to start from.
    from_state=STATES: Start the runs from those that `save_state` put in this folder. Time goes on from
        theirs.
    checkpoint=STATES: Keep the runs' progress in this folder. The same call then resumes them, with the
        same result.
    checkpoint_every=SECONDS: How often a run's progress is kept. Default: 60.
    track_every=N: Measure the fitted networks' statistics every N steps, or with 0 never. By default, a
        round number near the square root of the steps.
    on_step=FUNCTION: From Python, R or C: a function that is called at each step, and can read and
        change the people and parameters, and record values.
    level=P: The coverage of bands and intervals. Default: 0.95.
    trees=N: Keep the transmissions of the first N runs. By default, of as many as fit in a million
        rows, and at least one.
    figure=curves|tree: What `plot` draws: measures over time, or the first run's transmission tree.
        Default: curves.
    show=LIST: The measures whose curves are drawn: columns of epidemic, prevalence, incidence,
        population, averted.
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    shard=I/N: Do only part I of N, from 1. It needs a seed; `tiewise merge` joins the saved parts.
    slurm=N: Submit N parts as a Slurm job array, and a job that merges them into `out`.
    sbatch=NAME=VALUE: An option of sbatch for those jobs, such as time=2:00:00. Repeat it for each.
    no_submit=True: Only write the scripts of `slurm`.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def diagnose(
    *arguments: Any,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Show whether a fit has converged. Its arguments: FIT.

    Gives a verdict in words, and the table convergence: each statistic's t-ratio, effective sample
    size, R-hat and Geweke z, from the draws that the fit made at its estimate. FIT may also be the
    FILE.unconverged that a failed fit leaves. An exact fit or an MPLE has no chain to judge. An actor-
    oriented fit has independent runs, so only its t-ratios and the value max_convergence apply.

    plot() draws each statistic's trace and density.

    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def gof(
    *arguments: Any,
    statistics: Strings | None = None,
    terms: str | None = None,
    by_period: bool | None = None,
    blank_missing: bool | None = None,
    nsim: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    stats: Strings | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Compare the data with simulations from fits. Its arguments: FIT....

    The table gof has, for each bin of each statistic, the observed count, the spread of the simulated
    ones and a Monte Carlo p-value. The table tests has a Mahalanobis test of each statistic as a whole.
    In both, fitted marks what the model was estimated to reproduce, which says nothing about fit.
    Several fits of one network are shown side by side. A fit that has not converged is refused.

    plot() draws box plots of the simulated counts, with the observed ones as a line.

    statistics=LIST: Any of degree, idegree, odegree, b1degree, b2degree, espartners, dspartners,
        distance, triadcensus, components (which brings ncomponents, their number), mixedtriadcensus and
        behavior. Without this or `terms`: the degrees, espartners (dspartners for two modes) and
        distance; for an actor-oriented fit, also triadcensus, mixedtriadcensus and behavior.
    terms=FORMULA: Terms or effects to compare, in the model or not. Each is a statistic of its own.
    by_period=True: Judge each period of an actor-oriented fit apart, not their sum.
    blank_missing=True: Empty an ERGM's missing dyads in every simulated network, where by default they
        are imputed in the observed one.
    nsim=N: Simulations from each fit. By default 100, or 1000 for an actor-oriented one.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def test(
    *arguments: Any,
    wald: Strings | None = None,
    score: str | None = None,
    time: bool | None = None,
    nsim: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Wald, score, likelihood-ratio and time-heterogeneity tests. Its arguments: FIT....

    With one fit, `wald` tests coefficients of the model and `score` tests terms that are not in it.
    With several nested fits of one network, in any order, it gives their likelihood ratio. The table
    tests has a row for each term, or for each step between three or more fits, and then the row joint.
    Its column mc_error is the Monte Carlo error of chi2. `time` also gives the table periods, with each
    period against the others.

    wald=ROWS: Test that these coefficients, given by row number or name, are 0.
    score=FORMULA: Test terms that are not in the model, without fitting them. For an actor-oriented
        fit, formulas joined by semicolons.
    time=True: Test whether an actor-oriented fit's effects are the same in all periods and groups.
    nsim=N: Simulations for `score` and `time`. For an ERGM, by default 4000, or 100 for each statistic
        if that is more; none if all terms are dyad-independent. For an actor-oriented fit, enough for a
        small Monte Carlo error.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def interpret(
    *arguments: Any,
    level: float | None = None,
    selection: Strings | None = None,
    influence: Strings | None = None,
    endowment: bool | None = None,
    importance: bool | None = None,
    network: str | None = None,
    values: Numbers | None = None,
    raw: bool | None = None,
    mean_similarity: float | None = None,
    alters: int | None = None,
    period: int | None = None,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Give a fit's intervals, odds ratios, marginal effects, and selection and influence tables. Its
    arguments: FIT.

    The tables intervals and odds_ratios hold Wald intervals. In marginal_effects, an effect is the
    coefficient times the mean of p(1 - p) over all dyads, where p is a tie's probability given the rest
    of the observed network. Its standard error is by the delta method, and allows for p moving with the
    coefficients.

    An actor-oriented fit has no marginal effects, but the tables selection, influence, endowment, and
    importance with certainty, if they are asked for.

    plot() draws the selection, influence, importance or endowment table if one is asked for, or else
    the coefficients.

    level=P: The intervals' confidence level, between 0 and 1. Default: 0.95.
    selection=VARIABLE: Tabulate how attractive a tie is, by ego's and alter's score on a covariate or
        behaviour.
    influence=BEHAVIOR: Tabulate how attractive each score is to ego, by the score of ego's alters.
    endowment=True: Tabulate what making and breaking a tie is worth, reciprocated or not.
    importance=True: Tabulate each effect's relative importance for the actors' choices, in each period.
    network=NAME: The network that the selection, influence and endowment tables are about, if the fit
        has several.
    values=LIST: The scores to tabulate. By default the whole numbers in the variable's range.
    raw=True: Do not centre the scores, as older papers did not. This shifts the table.
    mean_similarity=MEAN: Centre similarity on this, not on the data's mean.
    alters=N: How many alters ego has in the influence table. It matters for totals, such as totSim.
        Default: 1.
    period=K: Use that period's dummies and its group's centring, not the mean over the periods.
    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def predict(
    *arguments: Any,
    type: Literal["conditional", "unconditional"] | None = None,
    by: str | None = None,
    top: int | None = None,
    changes: bool | None = None,
    nsim: int | None = None,
    distribution: bool | None = None,
    coef: Numbers | None = None,
    constraints: str | None = None,
    nodes: Any = None,
    directed: bool | None = None,
    undirected: bool | None = None,
    network: str | None = None,
    wave: int | None = None,
    encoding: str | None = None,
    drop_blank: Strings | None = None,
    blank_level: Strings | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Path | None = None,
    conditional: bool | None = None,
    bipartite: str | bool | None = None,
    second_mode: Any = None,
    formula: str | None = None,
    progress: Progress | bool | None = None,
) -> Predictions:
    """Give tie probabilities, or the exact distribution of a tiny network's statistics. Its arguments: FIT
    | DATA FORMULA.

    The table ties has the probability of every dyad, missing ones included, for up to 10,000,000 dyads;
    `csv` ties prints it. With `by` (the table by) or `top`, the network may be of any size.

    `distribution` goes through every network on the nodes, and gives the tables summary and
    distribution. It also takes DATA FORMULA with `coef` in place of a fit.

    type=conditional|unconditional: A tie's probability given the rest of the observed network, or over
        all networks of the model. Default: conditional.
    by=ATTR: Give the mean for each pair of the attribute's values, not every dyad.
    top=K: Give only the K likeliest ties among those that are absent or missing.
    changes=True: Add each dyad's change statistics in the observed network.
    nsim=N: Networks to simulate for `type` unconditional, or imputations of missing ties: by default
        1000, and none for a dyad-independent model.
    distribution=True: Give the exact distribution of the statistics, for at most 28 dyads (8 nodes, or
        5 if directed).
    coef=LIST: The coefficients for `distribution`, offsets included. By default the fit's.
    constraints=FORMULA: Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))".
    nodes=FILE: The node table of a network file: ids, then attributes.
    directed=True: Read a network file as directed.
    undirected=True: Read a network file as undirected.
    network=NAME: The network to use where the data hold several. By default, the first.
    wave=K: The wave to use where the data hold several, from 1.
    encoding=NAME: The encoding of text files, such as windows-1252, unless a manifest gives one. By
        default, UTF-8.
    drop_blank=LIST: Leave out the nodes that have a blank in any of these attributes.
    blank_level=LIST: Treat blank as a level of its own in these attributes.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def table(
    *arguments: Any,
    format: Literal["text", "latex", "html", "markdown", "word"] | None = None,
    names: Strings | None = None,
    rename: Strings | None = None,
    omit: Strings | None = None,
    digits: int | None = None,
    stars: Strings | None = None,
    no_rates: bool | None = None,
    node_terms: bool | None = None,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> ModelTable:
    """Set fits side by side in a table for a paper. Its arguments: FIT....

    Estimates with standard errors and stars, then AIC, BIC and log-likelihood, or the overall
    convergence ratio. A saved result of meta gives its means. Text, LaTeX and HTML are laid out as by
    R's texreg. The Word form is an RTF file, from which the table pastes as a table. `out` saves the
    table itself. It holds no node-level data.

    The result has the value text, and the tables fits and coefficients at full precision.

    plot() draws the coefficients with 95% confidence intervals.

    format=text|latex|html|markdown|word: By default, what the ending of `out` says (.tex, .html, .md,
        .rtf), or else text. word is RTF.
    names=LIST: A heading for each fit. By default, Model 1, Model 2 and so on.
    rename=OLD=NEW,...: New names for coefficients. Those of different fits that get one name share a
        row.
    omit=LIST: Coefficients to leave out.
    digits=N: Decimals in every number. Default: 2.
    stars=LIST: Up to four p-values below which a coefficient is marked, or none. Default:
        0.001,0.01,0.05.
    no_rates=True: Leave out the basic rates of actor-oriented fits.
    node_terms=True: Also show the coefficients of single nodes, which are node-level data.
    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def report(
    *arguments: Any,
    names: Strings | None = None,
    title: Strings | None = None,
    digits: int | None = None,
    nsim: int | None = None,
    no_gof: bool | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Report:
    """Write one web page that presents and checks fits. Its arguments: FIT....

    The page has the data summary, the coefficients and what they mean, convergence, goodness of fit,
    and the commands that reproduce it. It holds no node-level data and loads nothing from outside.
    `out` saves it; otherwise it is printed.

    The result has the tables fits and coefficients, as that of table does. Given a result of netsim
    instead, the page presents that epidemic.

    names=LIST: A name for each fit. By default, Model 1, Model 2 and so on.
    title=TEXT: The report's title. Default: Network model report.
    digits=N: Decimals in the table of coefficients. Default: 2.
    nsim=N: Simulations from each fit for its goodness of fit. By default 100, or 1000 for an actor-
        oriented one.
    no_gof=True: Skip goodness of fit, which is slow on very large networks.
    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """

def batch(
    *arguments: Any,
    seed: int | None = None,
    threads: int | None = None,
    shard: Strings | None = None,
    slurm: int | None = None,
    sbatch: Strings | None = None,
    no_submit: bool | None = None,
    out: Path | None = None,
    executor: Any = None,
    shards: int | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Run the jobs of a YAML file in parallel, and go on where an earlier run stopped. Its arguments:
    JOBS.yaml.

    Each job has a name, a command, args and options, and is saved as DIR/NAME.json. Lists under `for`
    make a job for each combination. A job that fails does not stop the others, and makes the exit
    status 1. A rerun does only the jobs that are unfinished, or whose call or files have changed.

    The result has the table jobs.

    seed=N: Fixes the result, on any number of threads. Without it a seed is drawn and recorded.
    threads=N: The most threads to use. By default, one for each core.
    shard=I/N: Do only part I of N, from 1. It needs a seed; `tiewise merge` joins the saved parts.
    slurm=N: Submit N parts as a Slurm job array, and a job that merges them into `out`.
    sbatch=NAME=VALUE: An option of sbatch for those jobs, such as time=2:00:00. Repeat it for each.
    no_submit=True: Only write the scripts of `slurm`.
    out=DIR: The folder for the results.
    """

def merge(
    *arguments: Any,
    threads: int | None = None,
    plot: Path | bool | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """Join the parts that `shard` saved. Its arguments: RESULT....

    The result is that of netsim, simulate or batch run whole with the same seed. The parts come in any
    order, and nothing else is read. A folder stands for its files part-*.json, or for the parts of a
    batch. Missing, repeated and mismatched parts are refused.

    plot() draws the figure of the parts' command.

    threads=N: The most threads to use. By default, one for each core.
    plot=FILE: Draw the figure: .svg, .png or .pdf.
    out=FILE: Save the result.
    """

def help(
    *arguments: Any,
    threads: int | None = None,
    out: Path | None = None,
    progress: Progress | bool | None = None,
) -> Result:
    """List the commands, or explain one. Its arguments: [COMMAND].

    Lists the commands, or explains one and its options, as `help` does. For programs, the tables
    commands and options hold the same.

    threads=N: The most threads to use. By default, one for each core.
    out=FILE: Save the result.
    """
