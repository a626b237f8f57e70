import argparse
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from safetensors.numpy import save_file

from .clustering import cluster_by_role
from .embedding import embed
from .graph import read_graph
from .summary import summarise

parser = argparse.ArgumentParser(prog="bench/peer", description="Condenses a graph file from scratch.")
parser.add_argument("graph", type=Path)
parser.add_argument("out", type=Path)
parser.add_argument("--ratio", type=float, default=0.012)
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

with ThreadPoolExecutor(cpu_count()) as threads:
    graph = read_graph(options.graph)
    row_of = cluster_by_role(graph, embed(graph, options.seed, threads), options.ratio, options.seed)
    save_file(summarise(graph, row_of, threads), options.out, {"dewpoint": graph.metadata})
