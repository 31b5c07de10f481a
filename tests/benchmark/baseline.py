"""The yardstick: a plain networkx script that only counts hops for 16,384 GPUs."""

import time

import networkx as nx


def links():
    """The 49,152 links of 2,048 eight-rail nodes under three tiers of 64-port switches."""
    for node in range(2048):
        for rail in range(8):
            yield f"node{node}", f"leaf{rail * 64 + node // 32}"
    for leaf in range(512):
        for nth in range(32):
            yield f"leaf{leaf}", f"spine{leaf // 32 * 32 + nth}"
    for spine in range(512):
        for nth in range(32):
            yield f"spine{spine}", f"core{spine % 32 * 8 + nth // 4}"


def baseline_ms():
    start = time.perf_counter()
    cabled = nx.MultiGraph()
    for one, other in links():
        cabled.add_edge(one, other)
    switches = nx.Graph(edge for edge in cabled.edges() if "node" not in edge[0] + edge[1])
    for leaf in range(512):
        nx.single_source_shortest_path_length(switches, f"leaf{leaf}")
    return 1000 * (time.perf_counter() - start)
