"""The links among many series, as Python gives them."""

import pickle

import networkx as nx
import ntsa_rs as nt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

TRUE = {("rain", "grass"), ("foxes", "hares")}


def meadow(rows=600):
    """Rain raises grass, and foxes lower hares."""
    names = ["rain", "grass", "foxes", "hares"]
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 4)), columns=names)
    frame["grass"] += 2 * frame.rain.shift(1, fill_value=0)
    frame["hares"] -= frame.foxes.shift(1, fill_value=0)
    return frame


def found(network):
    return {(link.source, link.target) for link in network.links if link.found}


def test_networkx_reads_the_frame():
    network = nt.network(meadow(), fdr=0.001)
    frame = network.to_frame()
    assert len(frame) == 12 and frame.found.dtype == bool
    for edges in (frame[frame.found], network.edges()):
        graph = nx.from_pandas_edgelist(edges, edge_attr=True, create_using=nx.DiGraph)
        assert set(graph.edges) == TRUE
        assert graph["rain"]["grass"]["delay"] == 1 and graph["foxes"]["hares"]["sign"] == "negative"
    assert list(network.edges().source) == ["rain", "foxes"]


def test_arrays_and_frames_agree():
    frame = meadow()
    expected = nt.network(frame, exogenous="rain")
    assert nt.network(pl.DataFrame(frame.to_dict("list")), exogenous=["rain"]).links == expected.links
    plain = nt.network(frame.to_numpy(), exogenous=0)
    assert plain.series == ["0", "1", "2", "3"]
    assert [link.p_value for link in plain.links] == [link.p_value for link in expected.links]


def test_an_exogenous_series_may_be_data_of_its_own():
    frame = meadow()
    network = nt.network(frame.drop(columns="rain"), exogenous=frame.rain, fdr=0.001)
    assert found(network) == TRUE
    into_rain = network.link("grass", "rain")
    assert into_rain.not_run and (into_rain.found, into_rain.p_value, into_rain.delay) == (False, None, None)


def test_links_have_plain_values_and_survive_pickling():
    network = pickle.loads(pickle.dumps(nt.network(meadow(), target=["grass", "hares"])))
    link = network.link("rain", "grass")
    assert len(network.links) == 6 and link.found is True and type(link.delay) is int
    assert link._fields == tuple(network.to_frame().columns) and len(repr(network)) < 500
    assert network.periods == [] and type(network.periods) is list
    with pytest.raises(KeyError, match="rain"):
        network.link("grass", "rain")


def test_an_empty_column_keeps_its_place():
    network = nt.network(meadow().assign(empty=np.nan), fdr=0.001)
    assert found(network) == TRUE and network.link("empty", "grass").not_run


def test_a_flawed_column_is_not_left_out_in_silence():
    frame = meadow()
    network = nt.network(frame.assign(typo=[*frame.rain[1:], "0.3l"]), fdr=0.001)
    assert found(network) == TRUE and any("typo" in note and "0.3l" in note for note in network.notes)


def test_each_site_has_a_network():
    frame = meadow(1200).assign(site=["north"] * 600 + ["south"] * 600)
    each = nt.network(frame, by="site", fdr=0.001)
    assert found(each["south"]) == TRUE and list(each.main_numbers().links_found) == [2, 2]
    assert each.to_frame().found.sum() == 4


def test_the_plot_has_an_arrow_for_each_link():
    ax = nt.network(meadow(), fdr=0.001).plot(Figure().subplots())
    assert len(ax.patches) == 2 and {"rain", "hares"} < {text.get_text() for text in ax.texts}


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="wolves"):
        nt.network(meadow(), exogenous="wolves")
    with pytest.raises(ValueError, match="two series"):
        nt.network(meadow().rain)


def test_a_pair_can_be_given_its_common_driver():
    weather, early, late = np.random.default_rng(1).normal(size=(3, 300))
    early[1:] += 1.5 * weather[:-1]
    late[3:] += 1.5 * weather[:-3]
    alone = nt.cross_map(late, early)
    assert (alone.influence, alone.prediction.delay, alone.prediction.sign) == ("drives", 2, "positive")
    assert alone.p_value < 1e-10 < alone.surrogate_test.p_value

    frame = pd.DataFrame({"late": late, "early": early, "weather": weather})
    given = [
        nt.cross_map(late, early, given=weather),
        nt.ccm(frame, given="weather")[0],
        nt.ccm(frame, target="early", given=["weather"])[0],
    ]
    assert {(own.influence, own.p_value) for own in given} == {("no_evidence", given[0].p_value)}
