"""Writes the fuzzers' first inputs: fuzz_seeds.py FOLDER fills FOLDER/READER."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from pathlib import Path

import networkx as nx

OPTION_BYTES = [0x00, 0x01, 0x3D, 0x42]  # see fuzz_reader.c


def lines(parts: Iterable[object]) -> str:
    return "".join(f"{part}\n" for part in parts)


def members(files: dict[str, str]) -> str:
    return "".join(f"\f{name}\n{text}" for name, text in files.items())


def seeds() -> dict[str, list[str]]:
    graph = nx.cycle_graph(12)
    for u, v in graph.edges:
        graph.edges[u, v].update(weight=u % 2 - 0.5, kind="ab"[u % 2])
    nx.set_node_attributes(graph, {node: ["é&", "=x"][node % 2] for node in graph}, "kind")
    rows = [(u, v, *values.values()) for u, v, values in graph.edges(data=True)]
    edges = "source,target,weight,kind\n" + lines(",".join(map(str, row)) for row in rows)
    nodes = "id,kind\n" + lines(f'{node},"{kind}"' for node, kind in graph.nodes(data="kind"))
    entries = lines(f"{u + 1} {v + 1} {u * v % 29}" for u in range(7) for v in range(7))
    gml = lines(nx.generate_gml(graph))
    return {
        "csv": [
            edges,
            lines(nx.generate_edgelist(graph)),
            "% bip positive\n% 49 7 7\n" + entries,
            'sep=;\nTitle\n\nFrom;To;Type;Weight\n"a;";b;Undirected;0,5\nb;c;Directed;NA\n',
            "# graph 0: 3 nodes\n0 1\n# graph 1\n3\t4\n(2 rows)\n",
            "source,target,source_kind,target_kind,graph\n0,1,a,'=b,0\n2,,a,,0\n,,,,1\n",
        ],
        "graph6": [(nx.to_graph6_bytes(graph) + nx.to_sparse6_bytes(graph)).decode(), ":Fa@x^\nC~"],
        "graphml": [
            lines(nx.generate_graphml(graph, prettyprint=False)),
            '<!DOCTYPE graphml SYSTEM "x"><graphml><key id="kind"><default>a</default></key>'
            '<graph edgedefault="directed"><node id="a"><data key="graph_index">1</data><graph>'
            '<node id="b"><data key="y"><y:z/></data></node></graph></node>'
            '<edge source="b" target="c" directed="false"/></graph><graph/></graphml>',
        ],
        "gexf": [
            lines(nx.generate_gexf(graph, prettyprint=False)),
            '<gexf><graph><attributes class="node"><attribute id="0" title="kind"><default>a'
            '</default></attribute></attributes><nodes><node id="a" start="1"><viz:size/><nodes>'
            '<node id="b"/></nodes></node></nodes><edges><edge source="a" target="b" '
            'type="mutual"/></edges></graph></gexf>',
        ],
        "gml": [gml, 'Creator "x"\n# y\ngraph [ directed 1 node [ id "&#x1F600;" g [ x 1 ] ] ]'],
        "json": [
            json.dumps(nx.node_link_data(graph)),
            '[{"nodes":3,"edges":[[0,1,2],[1,2,{}]],"node_labels":["a"],"edge_labels":[1,null]}]',
            '{"links":[{"from":0,"to":1}],"nodes":[{"name":"a"},{"key":"b","attributes":{}}]}',
            '{"elements":{"nodes":[{"data":{"id":[0,[1]],"graph_index":2}},"a"],"edges":[]}}',
        ],
        "pajek": [
            '*Network n\n*Vertices 7\n1 "a b" 0.1 0.2\n*Arcs :1 "likes"\n' + entries,
            "% x\n*Vertices 3 1\n*Matrix\n0 2\n*Edgeslist\n1 2 3\n*Edges\n2: 1 2 c Red\n"
            "*Partition kind\n*Vertices 3\n1\n2\n1\n*Vector\n*Vertices 1\n0.5\n*Cluster\n1\n",
        ],
        "mtx": [
            "%%MatrixMarket matrix coordinate real general\n7 8 49\n" + entries,
            "%MatrixMarket matrix coordinate pattern symmetric\n% 3 3 1\n2 1\n",
            "%%MatrixMarket matrix array complex skew-symmetric\n3 3\n0 0\n1 0\n0 1\n",
        ],
        "tu": [
            members(
                {
                    "X_A.txt": lines(f"{u + 1}, {v + 1}" for u, v in graph.edges),
                    "X_graph_indicator.txt": "1\n" * 12 + "3\n",
                    "X_node_labels.txt": "0\n1\n" * 6 + "2\n",
                    "X_edge_labels.txt": "0\n1\n" * 6,
                    "X_edge_attributes.txt": "0.5, 1\n",
                }
            )
        ],
        "archive": [
            members({"nodes.csv": nodes, "edges.csv": edges, "README": "x"}),
            members({"a/nodes.txt": "1 x\n", "a/edges.txt": "1 2\n", "b.gml": gml, "c.g6": "C~"}),
            members({"part-00000.csv": edges, "part-00001.csv": "ann,bob\n", "x.feat": "1"}),
            members({"nodes.csv": "id,graph\n1,0\n,1\n", "edges.csv": "from,to,graph\n1,2,0\n"}),
        ],
    }


def main(folder: Path) -> None:
    for reader, texts in seeds().items():
        (folder / reader).mkdir(parents=True, exist_ok=True)
        for index, text in enumerate(texts):
            for options in OPTION_BYTES:
                seed = folder / reader / f"seed-{index}-{options}"
                seed.write_bytes(bytes([options]) + text.encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
